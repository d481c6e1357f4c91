// What differs between Kubernetes' releases and feature gates, as far as berth follows it. Code asks for a
// feature, never for a gate's name or a version.
#pragma once

#include "api/room.h"

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace berth::api {

enum class Feature : uint8_t {
  ResourceLimitsPriority,
  TaintNodesByCondition,
  DynamicResourceAllocation,
  DRAAdminAccess,
  DRAPrioritizedList,
  DRAPartitionableDevices,
  DRADeviceTaints,
  DRAConsumableCapacity,
  DRADeviceBindingConditions,
  DRAExtendedResource,
};

struct FeatureInfo {
  Feature feature;
  std::string_view gate;
  bool by_default = false;
};

// In the enumerators' order.
inline constexpr auto kFeatures = std::to_array<FeatureInfo>({
    {Feature::ResourceLimitsPriority, "ResourceLimitsPriorityFunction"},
    {Feature::TaintNodesByCondition, "TaintNodesByCondition"},
    {Feature::DynamicResourceAllocation, "DynamicResourceAllocation", true},
    {Feature::DRAAdminAccess, "DRAAdminAccess", true},
    {Feature::DRAPrioritizedList, "DRAPrioritizedList", true},
    {Feature::DRAPartitionableDevices, "DRAPartitionableDevices"},
    {Feature::DRADeviceTaints, "DRADeviceTaints"},
    {Feature::DRAConsumableCapacity, "DRAConsumableCapacity"},
    {Feature::DRADeviceBindingConditions, "DRADeviceBindingConditions"},
    {Feature::DRAExtendedResource, "DRAExtendedResource"},
});

constexpr std::string_view gate_of(Feature feature) { return kFeatures[static_cast<size_t>(feature)].gate; }

class Features {
 public:
  Features() {
    for (const FeatureInfo& each : kFeatures) set(each.feature, each.by_default);
  }

  bool has(Feature feature) const { return on_.test(static_cast<size_t>(feature)); }
  void set(Feature feature, bool on) { on_.set(static_cast<size_t>(feature), on); }

 private:
  std::bitset<kFeatures.size()> on_;
};

}  // namespace berth::api
