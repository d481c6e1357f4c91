// What differs between Kubernetes' releases and feature gates, as far as berth follows it. Code asks for a
// feature, never for a gate's name or a version. release_table.cpp says which release has which.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "api/release.h"

namespace berth::api {

enum class Feature : uint8_t {
  // Named after their gates.
  ContainerRestartRules,
  DRAAdminAccess,
  DRAConsumableCapacity,
  DRADeviceBindingConditions,
  DRADeviceTaints,
  DRAExtendedResource,
  DRAPartitionableDevices,
  DRAPrioritizedList,
  DynamicResourceAllocation,
  HPAScaleToZero,
  ImageVolume,
  InPlacePodLevelResourcesVerticalScaling,
  InPlacePodVerticalScaling,
  MatchLabelKeysInPodAffinity,
  MaxUnavailableStatefulSet,
  MutablePodResourcesForSuspendedJobs,
  MutableSchedulingDirectivesForSuspendedJobs,
  MutatingAdmissionPolicy,
  NodeDeclaredFeatures,
  PodLevelResources,
  PodLifecycleSleepActionAllowZero,
  PodTopologyLabelsAdmission,
  ProcMountType,
  RelaxedDNSSearchValidation,
  RelaxedEnvironmentVariableValidation,
  RelaxedServiceNameValidation,
  ResourceLimitsPriority,
  StatefulSetRecreateStrategy,
  StorageCapacityScoring,
  TaintNodesByCondition,
  TaintTolerationComparisonOperators,
  UserNamespacesHostNetworkSupport,
  UserNamespacesSupport,
  VolumeAttributesClass,
  VolumeBindMountOptions,
  VolumeLimitScaling,

  // Rules that changed with no gate.
  AttachmentsCountAsVolumes,       // for NodeVolumeLimits, a VolumeAttachment takes a slot
  BalanceScoresChange,             // BalancedAllocation scores what the pod changes, not the outcome
  BalanceSkipsBestEffort,          // BalancedAllocation gives no score to a pod that requests nothing
  ImageVolumesAreLocal,            // ImageLocality adds up the images of volumes too
  ImageVolumesRaiseThreshold,      // and each of those counts as a container does
  InitContainersReuseDevices,      // for an extended resource, they take those of the containers after them
  InTreeVolumeLimitPlugins,        // a configuration may name EBSLimits and its siblings
  MissingDriverIsOptIn,            // VolumeLimitScaling needs the CSIDriver's preventPodSchedulingIfMissing
  OtherRestartPoliciesAreDropped,  // without ContainerRestartRules, any but a sidecar's is not refused
  OversizedPodIsUnresolvable,      // preemption is not tried on a node that is smaller than the pod
  PoolsMustBeWhole,                // an incomplete or invalid pool of devices is passed over, and is no error
  ResizeComparesPodTotals,         // a resize counts the largest total, not the largest of each container
  SidecarsHoldHostPorts,
  SidecarsInNonZeroRequests,  // a placed pod's sidecars add to its containers, for other pods' scores
  SubrequestsAreScored,       // DynamicResources favours a prioritized list's earliest
  TolerationsMayCompare,      // the gate TaintTolerationComparisonOperators exists

  // Messages that changed.
  MessageCountsLeftOutNodes,  // "didn't satisfy plugin(s)"
  MessageHidesNodeFeatures,
  MessageHidesTaints,
  MessageNamesPersistentVolume,  // "didn't match PersistentVolume's node affinity"
  MessageSaysClaimInUse,         // "already in-use by another pod"
  MessageTellsOfVictims,         // "found a potential placement"
};
constexpr size_t kFeatureCount = static_cast<size_t>(Feature::MessageTellsOfVictims) + 1;

struct FeatureRow {
  Feature feature;
  std::string_view gate;  // empty if it has none
  ReleaseSpan on;         // by default
};

// Each feature has a row, or one for each span.
std::span<const FeatureRow> release_table();
std::string_view gate_of(Feature feature);
std::optional<Feature> feature_of_gate(std::string_view gate);

struct GateSetting {
  Feature feature;
  bool on = true;
};

class Features {
 public:
  // Those of the default release.
  Features();
  // The last setting of a gate counts.
  explicit Features(const ClusterRelease& release, std::span<const GateSetting> gates = {});

  bool has(Feature feature) const { return on_[static_cast<size_t>(feature)]; }
  bool has_same_rules(const Features& other) const { return on_ == other.on_; }
  // To be named in messages, and for tables that go by release.
  const ClusterRelease& release() const { return release_; }

 private:
  ClusterRelease release_;
  std::bitset<kFeatureCount> on_;
};

}  // namespace berth::api
