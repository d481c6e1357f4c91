// The kinds of object that berth reads, and where the API server keeps each.
#pragma once

#include "api/room.h"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace berth::api {

enum class Kind : uint8_t {
  Namespace,
  Node,
  Pod,
  Service,
  ReplicationController,
  ReplicaSet,
  StatefulSet,
  PodDisruptionBudget,
  PersistentVolume,
  PersistentVolumeClaim,
  StorageClass,
  CSINode,
  CSIDriver,
  CSIStorageCapacity,
  VolumeAttachment,
  ResourceClaim,
  ResourceSlice,
  DeviceClass,
  DeviceTaintRule,
  ResourceClaimTemplate,
  PriorityClass,
  RuntimeClass,
  Deployment,
  DaemonSet,
  Job,
  CronJob,
  LimitRange,
  ResourceQuota,
  ServiceAccount,
  HorizontalPodAutoscaler,
  MutatingWebhookConfiguration,
  ValidatingWebhookConfiguration,
  ValidatingAdmissionPolicy,
  ValidatingAdmissionPolicyBinding,
  MutatingAdmissionPolicy,
  MutatingAdmissionPolicyBinding,
  DeploymentConfig,
  ClusterResourceQuota,
  ClusterResourceOverride,
  SecurityContextConstraints,
  OpenShiftScheduler,
  PodGroup,  // Kubernetes' own
  CoschedulingPodGroup,
  VolcanoPodGroup,
  Other,  // any that is not decoded: see api/other_object.h
};
constexpr size_t kKindCount = static_cast<size_t>(Kind::Other) + 1;

struct KindInfo {
  enum class Scope : uint8_t { Cluster, Namespace };
  // The scheduler's role may not list what only admission reads. Nor may the webhook's list what only the
  // warnings of check read; no verdict rests on such a kind, so any input may lack it.
  // Gangs is for the PodGroups, which matter only to a pod that names one, and which any role may lack.
  enum class Reader : uint8_t { Scheduler, Admission, Warnings, Gangs };
  // A cluster may not serve an Optional kind, and then has no such objects.
  enum class Served : uint8_t { Always, Optional };

  Kind kind;
  std::string_view name;
  std::string_view api_version;
  std::string_view plural;
  Scope scope;
  Reader reader = Reader::Scheduler;
  Served served = Served::Always;
  // Of its group, for a cluster that does not serve api_version. They have the fields that berth reads.
  std::array<std::string_view, 2> other_versions;

  // Empty for the core group.
  std::string_view group() const;
  // The REST path of the collection, in one namespace or across all. Variant 0 is of api_version, and those
  // that follow of the other versions.
  std::string path(std::string_view ns = {}, size_t variant = 0) const;
  bool has_variant(size_t variant) const {
    return variant == 0 || (variant <= other_versions.size() && !other_versions[variant - 1].empty());
  }
};

// Empty for the core group.
std::string_view group_of(std::string_view api_version);

// All but Other.
std::span<const KindInfo> all_kinds();
const KindInfo& info(Kind kind);
// Any version of the kind's group is taken, but not another group's kind of the same name.
std::optional<Kind> find_kind(std::string_view api_version, std::string_view name);

}  // namespace berth::api
