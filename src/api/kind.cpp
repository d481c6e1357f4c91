#include "api/kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace berth::api {
namespace {

constexpr auto kClusterWide = KindInfo::Scope::Cluster;
constexpr auto kNamespaced = KindInfo::Scope::Namespace;
constexpr auto kScheduler = KindInfo::Reader::Scheduler;
constexpr auto kAdmission = KindInfo::Reader::Admission;
constexpr auto kGangs = KindInfo::Reader::Gangs;
constexpr auto kOptional = KindInfo::Served::Optional;

constexpr std::array<KindInfo, kKindCount> kKinds = {{
    {Kind::Namespace, "Namespace", "v1", "namespaces", kClusterWide},
    {Kind::Node, "Node", "v1", "nodes", kClusterWide},
    {Kind::Pod, "Pod", "v1", "pods", kNamespaced},
    {Kind::Service, "Service", "v1", "services", kNamespaced},
    {Kind::ReplicationController, "ReplicationController", "v1", "replicationcontrollers", kNamespaced},
    {Kind::ReplicaSet, "ReplicaSet", "apps/v1", "replicasets", kNamespaced},
    {Kind::StatefulSet, "StatefulSet", "apps/v1", "statefulsets", kNamespaced},
    {Kind::PodDisruptionBudget, "PodDisruptionBudget", "policy/v1", "poddisruptionbudgets", kNamespaced},
    {Kind::PersistentVolume, "PersistentVolume", "v1", "persistentvolumes", kClusterWide},
    {Kind::PersistentVolumeClaim, "PersistentVolumeClaim", "v1", "persistentvolumeclaims", kNamespaced},
    {Kind::StorageClass, "StorageClass", "storage.k8s.io/v1", "storageclasses", kClusterWide},
    {Kind::CSINode, "CSINode", "storage.k8s.io/v1", "csinodes", kClusterWide},
    {Kind::CSIDriver, "CSIDriver", "storage.k8s.io/v1", "csidrivers", kClusterWide},
    {Kind::CSIStorageCapacity, "CSIStorageCapacity", "storage.k8s.io/v1", "csistoragecapacities",
     kNamespaced},
    {Kind::VolumeAttachment, "VolumeAttachment", "storage.k8s.io/v1", "volumeattachments", kClusterWide},
    {Kind::ResourceClaim, "ResourceClaim", "resource.k8s.io/v1", "resourceclaims", kNamespaced, kScheduler,
     kOptional},
    {Kind::ResourceSlice, "ResourceSlice", "resource.k8s.io/v1", "resourceslices", kClusterWide, kScheduler,
     kOptional},
    {Kind::DeviceClass, "DeviceClass", "resource.k8s.io/v1", "deviceclasses", kClusterWide, kScheduler,
     kOptional},
    {Kind::DeviceTaintRule,
     "DeviceTaintRule",
     "resource.k8s.io/v1alpha3",
     "devicetaintrules",
     kClusterWide,
     kScheduler,
     kOptional,
     {"v1", "v1beta2"}},
    {Kind::ResourceClaimTemplate, "ResourceClaimTemplate", "resource.k8s.io/v1", "resourceclaimtemplates",
     kNamespaced, kAdmission, kOptional},
    {Kind::PriorityClass, "PriorityClass", "scheduling.k8s.io/v1", "priorityclasses", kClusterWide,
     kAdmission},
    {Kind::RuntimeClass, "RuntimeClass", "node.k8s.io/v1", "runtimeclasses", kClusterWide, kAdmission},
    {Kind::Deployment, "Deployment", "apps/v1", "deployments", kNamespaced, kAdmission},
    {Kind::DaemonSet, "DaemonSet", "apps/v1", "daemonsets", kNamespaced, kAdmission},
    {Kind::Job, "Job", "batch/v1", "jobs", kNamespaced, kAdmission},
    {Kind::CronJob, "CronJob", "batch/v1", "cronjobs", kNamespaced, kAdmission},
    {Kind::LimitRange, "LimitRange", "v1", "limitranges", kNamespaced, kAdmission},
    {Kind::ResourceQuota, "ResourceQuota", "v1", "resourcequotas", kNamespaced, kAdmission},
    {Kind::ServiceAccount, "ServiceAccount", "v1", "serviceaccounts", kNamespaced, kAdmission},
    {Kind::HorizontalPodAutoscaler, "HorizontalPodAutoscaler", "autoscaling/v2", "horizontalpodautoscalers",
     kNamespaced, KindInfo::Reader::Warnings, kOptional},
    {Kind::MutatingWebhookConfiguration, "MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1",
     "mutatingwebhookconfigurations", kClusterWide, kAdmission},
    {Kind::ValidatingWebhookConfiguration, "ValidatingWebhookConfiguration",
     "admissionregistration.k8s.io/v1", "validatingwebhookconfigurations", kClusterWide, kAdmission},
    {Kind::ValidatingAdmissionPolicy, "ValidatingAdmissionPolicy", "admissionregistration.k8s.io/v1",
     "validatingadmissionpolicies", kClusterWide, kAdmission, kOptional},
    {Kind::ValidatingAdmissionPolicyBinding, "ValidatingAdmissionPolicyBinding",
     "admissionregistration.k8s.io/v1", "validatingadmissionpolicybindings", kClusterWide, kAdmission,
     kOptional},
    {Kind::MutatingAdmissionPolicy,
     "MutatingAdmissionPolicy",
     "admissionregistration.k8s.io/v1beta1",
     "mutatingadmissionpolicies",
     kClusterWide,
     kAdmission,
     kOptional,
     {"v1", "v1alpha1"}},
    {Kind::MutatingAdmissionPolicyBinding,
     "MutatingAdmissionPolicyBinding",
     "admissionregistration.k8s.io/v1beta1",
     "mutatingadmissionpolicybindings",
     kClusterWide,
     kAdmission,
     kOptional,
     {"v1", "v1alpha1"}},
    {Kind::DeploymentConfig, "DeploymentConfig", "apps.openshift.io/v1", "deploymentconfigs", kNamespaced,
     kAdmission, kOptional},
    {Kind::ClusterResourceQuota, "ClusterResourceQuota", "quota.openshift.io/v1", "clusterresourcequotas",
     kClusterWide, kAdmission, kOptional},
    {Kind::ClusterResourceOverride, "ClusterResourceOverride", "operator.autoscaling.openshift.io/v1",
     "clusterresourceoverrides", kClusterWide, kAdmission, kOptional},
    {Kind::SecurityContextConstraints, "SecurityContextConstraints", "security.openshift.io/v1",
     "securitycontextconstraints", kClusterWide, kAdmission, kOptional},
    {Kind::OpenShiftScheduler, "Scheduler", "config.openshift.io/v1", "schedulers", kClusterWide, kAdmission,
     kOptional},
    {Kind::PodGroup,
     "PodGroup",
     "scheduling.k8s.io/v1beta1",
     "podgroups",
     kNamespaced,
     kGangs,
     kOptional,
     {"v1alpha3", "v1alpha2"}},
    {Kind::CoschedulingPodGroup, "PodGroup", "scheduling.x-k8s.io/v1alpha1", "podgroups", kNamespaced, kGangs,
     kOptional},
    {Kind::VolcanoPodGroup, "PodGroup", "scheduling.volcano.sh/v1beta1", "podgroups", kNamespaced, kGangs,
     kOptional},
    {Kind::Other, "", "", "", kNamespaced, kAdmission},
}};

static_assert(std::ranges::adjacent_find(kKinds, std::greater_equal(), &KindInfo::kind) == kKinds.end(),
              "the rows are in the enumerators' order");

}  // namespace

std::string_view group_of(std::string_view api_version) {
  const size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? "" : api_version.substr(0, slash);
}

std::string_view KindInfo::group() const { return group_of(api_version); }

std::string KindInfo::path(std::string_view ns, size_t variant) const {
  const std::string_view root = group_of(api_version).empty() ? "api" : "apis";
  const std::string version =
      variant == 0 ? std::string(api_version) : fmt::format("{}/{}", group(), other_versions.at(variant - 1));
  if (ns.empty() || scope == kClusterWide) return fmt::format("/{}/{}/{}", root, version, plural);
  return fmt::format("/{}/{}/namespaces/{}/{}", root, version, ns, plural);
}

std::span<const KindInfo> all_kinds() { return std::span(kKinds).first(kKindCount - 1); }

const KindInfo& info(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

std::optional<Kind> find_kind(std::string_view api_version, std::string_view name) {
  std::string_view group = group_of(api_version);
  // The workloads' home until Kubernetes 1.16.
  if (group == "extensions" && name == info(Kind::HorizontalPodAutoscaler).name) group = "autoscaling";
  if (group == "extensions") group = name == info(Kind::Job).name ? "batch" : "apps";
  // OpenShift's view of a Namespace, with the same labels and annotations.
  if (name == "Project" && (api_version == "v1" || group == "project.openshift.io")) return Kind::Namespace;
  // This is the view of one that a project's members may read.
  if (name == "AppliedClusterResourceQuota") name = info(Kind::ClusterResourceQuota).name;
  for (const KindInfo& each : all_kinds()) {
    if (each.name != name) continue;
    // OpenShift 3 served its own kinds in the core group.
    const bool legacy = group.empty() && each.group().ends_with(".openshift.io");
    if (api_version.empty() || each.group() == group || legacy) return each.kind;
  }
  return std::nullopt;
}

}  // namespace berth::api
