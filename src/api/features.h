// What differs between Kubernetes' releases and feature gates, as far as berth follows it. Code asks for a
// feature, never for a gate's name or a version.
#pragma once

#include "api/room.h"

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace berth::api {

enum class Feature : uint8_t { ResourceLimitsPriority, TaintNodesByCondition };

struct FeatureInfo {
  Feature feature;
  std::string_view gate;  // it is off unless that is turned on
};

// In the enumerators' order.
inline constexpr auto kFeatures = std::to_array<FeatureInfo>({
    {Feature::ResourceLimitsPriority, "ResourceLimitsPriorityFunction"},
    {Feature::TaintNodesByCondition, "TaintNodesByCondition"},
});

constexpr std::string_view gate_of(Feature feature) { return kFeatures[static_cast<size_t>(feature)].gate; }

class Features {
 public:
  bool has(Feature feature) const { return on_.test(static_cast<size_t>(feature)); }
  void turn_on(Feature feature) { on_.set(static_cast<size_t>(feature)); }

 private:
  std::bitset<kFeatures.size()> on_;
};

}  // namespace berth::api
