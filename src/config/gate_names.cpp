#include "config/gate_names.h"

#include "api/features.h"
#include "base/text.h"

namespace berth::config {
namespace {

constexpr std::string_view kAlwaysOn =
    "AttachVolumeLimit CSIMigrationPortworx CSIStorageCapacity DefaultPodTopologySpread EvenPodsSpread "
    "InPlacePodVerticalScaling LocalStorageCapacityIsolation MatchLabelKeysInPodAffinity "
    "MatchLabelKeysInPodTopologySpread MinDomainsInPodTopologySpread "
    "NodeInclusionPolicyInPodTopologySpread NonPreemptingPriority PodAffinityNamespaceSelector "
    "PodDisruptionConditions PodLevelResources PodOverhead PodPriority PodSchedulingReadiness "
    "ReadWriteOncePod SidecarContainers VolumeAttributesClass VolumeScheduling";

constexpr std::string_view kLacking =
    "AllAlpha AllBeta BalanceAttachedNodeVolumes ClearingNominatedNodeNameAfterBinding ComponentFlagz "
    "ComponentStatusz CoordinatedLeaderElection NominatedNodeNameForExpectation StorageCapacityScoring "
    "VolumeCapacityPriority";

// The rest of Kubernetes 1.34's and 1.9's. Clusters often give every component the same list.
constexpr std::string_view kUnrelated =
    "APIListChunking APIResponseCompression APIServerIdentity APIServerTracing APIServingWithRoutine "
    "Accelerators AdvancedAuditing AggregatedDiscoveryRemoveBetaType AllowDNSOnlyNodeCSR "
    "AllowExtTrafficLocalEndpoints AllowInsecureKubeletCertificateSigningRequests "
    "AllowOverwriteTerminationGracePeriodSeconds AllowParsingUserUIDFromCertAuth "
    "AllowServiceLBStatusOnNonLB AllowUnsafeMalformedObjectDeletion AnonymousAuthConfigurableEndpoints "
    "AnyVolumeDataSource AppArmor AuthorizeNodeWithSelectors AuthorizeWithSelectors BlockVolume "
    "BtreeWatchCache CBORServingAndStorage CPUManager CPUManagerPolicyAlphaOptions "
    "CPUManagerPolicyBetaOptions CPUManagerPolicyOptions CRDValidationRatcheting CSIPersistentVolume "
    "CSIVolumeHealth ClientsAllowCBOR ClientsPreferCBOR CloudControllerManagerWebhook ClusterTrustBundle "
    "ClusterTrustBundleProjection ComponentSLIs ConcurrentWatchObjectDecode ConsistentListFromCache "
    "ContainerCheckpoint ContainerRestartRules ContainerStopSignals ContextualLogging "
    "CronJobsScheduledAnnotation CrossNamespaceVolumeDataSource CustomCPUCFSQuotaPeriod CustomPodDNS "
    "CustomResourceFieldSelectors CustomResourceValidation DRAResourceClaimDeviceStatus "
    "DRASchedulerFilterTimeout DebugContainers DeclarativeValidation DeclarativeValidationTakeover "
    "DeploymentReplicaSetTerminatingReplicas DetectCacheInconsistency DevicePlugins "
    "DisableAllocatorDualWrite DisableCPUQuotaWithExclusiveCPUs DisableNodeKubeProxyVersion "
    "DynamicKubeletConfig EnableEquivalenceClassCache EnvFiles EventedPLEG ExecProbeTimeout "
    "ExpandPersistentVolumes ExperimentalCriticalPodAnnotation ExperimentalHostUserNamespaceDefaulting "
    "ExternalServiceAccountTokenSigner GitRepoVolumeDriver GracefulNodeShutdown "
    "GracefulNodeShutdownBasedOnPodPriority HPAConfigurableTolerance HPAScaleToZero HonorPVReclaimPolicy "
    "HostnameOverride HugePages ImageMaximumGCAge ImageVolume InOrderInformers "
    "InPlacePodVerticalScalingAllocatedStatus InPlacePodVerticalScalingExclusiveCPUs "
    "InPlacePodVerticalScalingExclusiveMemory InTreePluginPortworxUnregister InformerResourceVersion "
    "Initializers JobBackoffLimitPerIndex JobManagedBy JobPodReplacementPolicy JobSuccessPolicy KMSv1 "
    "KubeletCgroupDriverFromCRI KubeletConfigFile KubeletCrashLoopBackOffMax "
    "KubeletEnsureSecretPulledImages KubeletFineGrainedAuthz KubeletInUserNamespace KubeletPSI "
    "KubeletPodResourcesDynamicResources KubeletPodResourcesGet KubeletPodResourcesListUseActivePods "
    "KubeletRegistrationGetOnExistsOnly KubeletSeparateDiskGC "
    "KubeletServiceAccountTokenForCredentialProviders KubeletTracing ListFromCacheSnapshot "
    "LoadBalancerIPMode LocalStorageCapacityIsolationFSQuotaMonitoring LogarithmicScaleDown "
    "LoggingAlphaOptions LoggingBetaOptions MatchLabelKeysInPodTopologySpreadSelectorMerge "
    "MaxUnavailableStatefulSet MemoryManager MemoryQoS MountContainers MountPropagation "
    "MultiCIDRServiceAllocator MutableCSINodeAllocatableCount MutatingAdmissionPolicy NFTablesProxyMode "
    "NodeLogQuery NodeSwap OpenAPIEnums OrderedNamespaceDeletion PVCProtection PersistentLocalVolumes "
    "PodAndContainerStatsFromCRI PodCertificateRequest PodDeletionCost PodIndexLabel "
    "PodLifecycleSleepAction PodLifecycleSleepActionAllowZero PodLogsQuerySplitStreams "
    "PodObservedGenerationTracking PodReadyToStartContainersCondition PodTopologyLabelsAdmission "
    "PortForwardWebsockets PreferSameTrafficDistribution PreventStaticPodAPIReferences "
    "ProbeHostPodSecurityStandards ProcMountType QOSReserved ReadOnlyAPIDataVolumes "
    "RecoverVolumeExpansionFailure RecursiveReadOnlyMounts ReduceDefaultCrashLoopBackOffDecay "
    "RelaxedDNSSearchValidation RelaxedEnvironmentVariableValidation RelaxedServiceNameValidation "
    "ReloadKubeletServerCertificateFile RemoteRequestHeaderUID ResilientWatchCacheInitialization "
    "ResourceHealthStatus RetryGenerateName RotateKubeletClientCertificate RotateKubeletServerCertificate "
    "RuntimeClassInImageCriApi SELinuxChangePolicy SELinuxMount SELinuxMountReadWriteOncePod "
    "SchedulerAsyncAPICalls SchedulerAsyncPreemption SchedulerPopFromBackoffQ SchedulerQueueingHints "
    "SeparateCacheWatchRPC SeparateTaintEvictionController ServiceAccountNodeAudienceRestriction "
    "ServiceAccountTokenJTI ServiceAccountTokenNodeBinding ServiceAccountTokenNodeBindingValidation "
    "ServiceAccountTokenPodNodeInfo ServiceNodeExclusion ServiceProxyAllowExternalIPs "
    "ServiceTrafficDistribution SizeBasedListCostEstimate SizeMemoryBackedVolumes "
    "StatefulSetAutoDeletePVC StatefulSetSemanticRevisionComparison StorageNamespaceIndex "
    "StorageVersionAPI StorageVersionHash StorageVersionMigrator StreamingCollectionEncodingToJSON "
    "StreamingCollectionEncodingToProtobuf StreamingProxyRedirects StrictCostEnforcementForVAP "
    "StrictCostEnforcementForWebhooks StrictIPCIDRValidation StructuredAuthenticationConfiguration "
    "StructuredAuthenticationConfigurationEgressSelector StructuredAuthorizationConfiguration "
    "SupplementalGroupsPolicy SupportIPVSProxyMode SystemdWatchdog TaintBasedEvictions "
    "TokenRequestServiceAccountUIDValidation TopologyAwareHints TopologyManagerPolicyAlphaOptions "
    "TopologyManagerPolicyBetaOptions TopologyManagerPolicyOptions TranslateStreamCloseWebsocketRequests "
    "UnauthenticatedHTTP2DOSMitigation UnknownVersionInteroperabilityProxy "
    "UserNamespacesPodSecurityStandards UserNamespacesSupport VolumeSubpath "
    "WatchCacheInitializationPostStartHook WatchFromStorageWithoutResourceVersion WatchList "
    "WatchListClient WinDSR WinOverlay WindowsCPUAndMemoryAffinity WindowsGracefulNodeShutdown "
    "WindowsHostNetwork";

}  // namespace

std::vector<std::string_view> gate_names(GateEffect effect) {
  if (effect != GateEffect::Switch)
    return split(effect == GateEffect::AlwaysOn  ? kAlwaysOn
                 : effect == GateEffect::Lacking ? kLacking
                                                 : kUnrelated,
                 ' ');
  std::vector<std::string_view> gates;
  for (const FeatureInfo& each : kFeatures) gates.push_back(each.gate);
  return gates;
}

}  // namespace berth::config
