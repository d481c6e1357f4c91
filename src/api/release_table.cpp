// The one table of what each release does. Fields and API versions are in schema/release_changes.txt.
#include <algorithm>
#include <array>

#include "api/features.h"

namespace berth::api {
namespace {

constexpr ReleaseSpan on_from(int32_t minor_number, int32_t patch_number = 0) {
  return {.from = {minor_number, patch_number}};
}
constexpr ReleaseSpan on_before(int32_t minor_number) { return {.until = {minor_number, 0}}; }
constexpr ReleaseSpan kOffByDefault = on_before(0);

constexpr auto kReleaseTable = [] {
  using enum Feature;
  return std::to_array<FeatureRow>({
      {InTreeVolumeLimitPlugins, {}, on_before(32)},

      {MatchLabelKeysInPodAffinity, "MatchLabelKeysInPodAffinity", on_from(31)},

      {AttachmentsCountAsVolumes, {}, on_from(32)},
      {MessageCountsLeftOutNodes, {}, on_from(32)},
      {RelaxedEnvironmentVariableValidation, "RelaxedEnvironmentVariableValidation", on_from(32)},
      {SidecarsInNonZeroRequests, {}, on_from(32)},

      {BalanceSkipsBestEffort, {}, on_from(33)},
      {InPlacePodVerticalScaling, "InPlacePodVerticalScaling", on_from(33)},
      {MessageNamesPersistentVolume, {}, on_from(33)},
      {PodLifecycleSleepActionAllowZero, "PodLifecycleSleepActionAllowZero", on_from(33)},
      {ProcMountType, "ProcMountType", on_from(33)},
      {RelaxedDNSSearchValidation, "RelaxedDNSSearchValidation", on_from(33)},
      {UserNamespacesSupport, "UserNamespacesSupport", on_from(33)},

      {DRAAdminAccess, "DRAAdminAccess", on_from(34)},
      {DRAPrioritizedList, "DRAPrioritizedList", on_from(34)},
      {DynamicResourceAllocation, "DynamicResourceAllocation", on_from(34)},
      {MessageSaysClaimInUse, {}, on_from(34)},
      {OtherRestartPoliciesAreDropped, {}, on_from(34)},
      {OversizedPodIsUnresolvable, {}, on_from(34)},
      {PodLevelResources, "PodLevelResources", on_from(34)},
      {SidecarsHoldHostPorts, {}, on_from(34)},
      {VolumeAttributesClass, "VolumeAttributesClass", on_from(34)},
      {MessageHidesTaints, {}, on_from(34, 2)},

      {ContainerRestartRules, "ContainerRestartRules", on_from(35)},
      {ImageVolume, "ImageVolume", on_from(35)},
      {InitContainersReuseDevices, {}, on_from(35)},
      {MaxUnavailableStatefulSet, "MaxUnavailableStatefulSet", {{35, 0}, {35, 4}}},
      {PodTopologyLabelsAdmission, "PodTopologyLabelsAdmission", on_from(35)},
      {PoolsMustBeWhole, {}, on_from(35)},
      {SubrequestsAreScored, {}, on_from(35)},
      {TolerationsMayCompare, {}, on_from(35)},

      {BalanceScoresChange, {}, on_from(36)},
      {DRAConsumableCapacity, "DRAConsumableCapacity", on_from(36)},
      {DRADeviceBindingConditions, "DRADeviceBindingConditions", on_from(36)},
      {DRADeviceTaints, "DRADeviceTaints", on_from(36)},
      {DRAExtendedResource, "DRAExtendedResource", on_from(36)},
      {DRAPartitionableDevices, "DRAPartitionableDevices", on_from(36)},
      {ImageVolumesAreLocal, {}, on_from(36)},
      {InPlacePodLevelResourcesVerticalScaling, "InPlacePodLevelResourcesVerticalScaling", on_from(36)},
      {MessageHidesNodeFeatures, {}, on_from(36)},
      {MissingDriverIsOptIn, {}, on_from(36)},
      {MutablePodResourcesForSuspendedJobs, "MutablePodResourcesForSuspendedJobs", on_from(36)},
      {MutableSchedulingDirectivesForSuspendedJobs, "MutableSchedulingDirectivesForSuspendedJobs",
       on_from(36)},
      {MutatingAdmissionPolicy, "MutatingAdmissionPolicy", on_from(36)},
      {NodeDeclaredFeatures, "NodeDeclaredFeatures", on_from(36)},
      {RelaxedServiceNameValidation, "RelaxedServiceNameValidation", on_from(36)},

      {HPAScaleToZero, "HPAScaleToZero", on_from(37)},
      {ImageVolumesRaiseThreshold, {}, on_from(37)},
      {MaxUnavailableStatefulSet, "MaxUnavailableStatefulSet", on_from(37)},
      {MessageTellsOfVictims, {}, on_from(37)},
      {ResizeComparesPodTotals, {}, on_from(37)},
      {StorageCapacityScoring, "StorageCapacityScoring", on_from(37)},
      {VolumeLimitScaling, "VolumeLimitScaling", on_from(37)},

      {StatefulSetRecreateStrategy, "StatefulSetRecreateStrategy", kOffByDefault},
      {TaintTolerationComparisonOperators, "TaintTolerationComparisonOperators", kOffByDefault},
      {UserNamespacesHostNetworkSupport, "UserNamespacesHostNetworkSupport", kOffByDefault},
      {VolumeBindMountOptions, "VolumeBindMountOptions", kOffByDefault},

      // Of Kubernetes 1.9, for a Policy.
      {ResourceLimitsPriority, "ResourceLimitsPriorityFunction", kOffByDefault},
      {TaintNodesByCondition, "TaintNodesByCondition", kOffByDefault},
  });
}();

constexpr bool has_row_for_each_feature() {
  std::array<bool, kFeatureCount> seen{};
  for (const FeatureRow& row : kReleaseTable) seen[static_cast<size_t>(row.feature)] = true;
  return std::ranges::count(seen, false) == 0;
}
static_assert(has_row_for_each_feature());

const Features& default_features() {
  static const Features features{ClusterRelease()};
  return features;
}

}  // namespace

std::span<const FeatureRow> release_table() { return kReleaseTable; }

std::string_view gate_of(Feature feature) {
  return std::ranges::find(kReleaseTable, feature, &FeatureRow::feature)->gate;
}

std::optional<Feature> feature_of_gate(std::string_view gate) {
  const auto* row = std::ranges::find(kReleaseTable, gate, &FeatureRow::gate);
  return gate.empty() || row == kReleaseTable.end() ? std::nullopt : std::optional(row->feature);
}

Features::Features() : Features(default_features()) {}

Features::Features(const ClusterRelease& release, std::span<const GateSetting> gates) : release_(release) {
  for (const FeatureRow& row : kReleaseTable) {
    if (row.on.includes(release.followed())) on_.set(static_cast<size_t>(row.feature));
  }
  for (const GateSetting& gate : gates) on_.set(static_cast<size_t>(gate.feature), gate.on);
}

}  // namespace berth::api
