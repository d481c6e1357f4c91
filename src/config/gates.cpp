#include "config/gates.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.h"

namespace berth::config {
namespace {

constexpr const char* kFlag = "--feature-gates";

// The gates that bear on scheduling are those of the release table, and these.
// berth lacks what each of them turns on.
constexpr std::string_view kLackingGates =
    "AllAlpha AllBeta BalanceAttachedNodeVolumes CompositePodGroup DRAControlPlaneController "
    "DRADerivedAttributes DRADeviceCompatibilityGroups DRAListTypeAttributes DRANodeAllocatableResources "
    "DRAOptionalNodeOperations DRAPartitionableDevicesType DRAWorkloadResourceClaims "
    "InPlacePodVerticalScalingSchedulerPreemption PodGroupPreemptionPolicy "
    "VolumeCapacityPriority";
// berth behaves as if each were on. Where one is off, the API server drops the fields that it adds, or does
// not serve its kind.
constexpr std::string_view kAlwaysOnGates =
    "AttachVolumeLimit CSIStorageCapacity DRADeviceTaintRules DefaultPodTopologySpread EvenPodsSpread "
    "LocalStorageCapacityIsolation MatchLabelKeysInPodTopologySpread MinDomainsInPodTopologySpread "
    "NodeInclusionPolicyInPodTopologySpread NonPreemptingPriority PodAffinityNamespaceSelector "
    "PodDisruptionConditions PodOverhead PodPriority PodSchedulingReadiness ReadWriteOncePod "
    "SidecarContainers VolumeScheduling";

// The spellings that Go takes.
std::optional<bool> parse_boolean(std::string_view text) {
  if (text == "true" || text == "True" || text == "TRUE" || text == "t" || text == "T" || text == "1")
    return true;
  if (text == "false" || text == "False" || text == "FALSE" || text == "f" || text == "F" || text == "0")
    return false;
  return std::nullopt;
}

// Empty unless the name is nearly that of a gate which bears on scheduling.
std::string misspelling_hint(std::string_view gate) {
  std::vector<std::string_view> known = split(kLackingGates, ' ');
  for (const FeatureRow& row : release_table()) {
    if (!row.gate.empty()) known.push_back(row.gate);
  }
  // The priority's name is often given for its gate's.
  const std::string_view limits = gate_of(Feature::ResourceLimitsPriority);
  return did_you_mean(std::string(gate) + "Function" == limits ? limits : gate, known);
}

void check_other_gate(std::string_view gate, bool on, ConfigFindings& findings) {
  if (is_listed(gate, kLackingGates)) {
    if (on)
      findings.refuse(fmt::format("{}=true changes how pods are placed, in a way that berth lacks", gate),
                      {kFlag});
  } else if (is_listed(gate, kAlwaysOnGates)) {
    if (!on)
      findings.warn(fmt::format("{}=false has no effect: berth always behaves as if it were on", gate),
                    {kFlag});
  } else if (gate == "CoordinatedLeaderElection") {
    if (on)
      findings.warn("CoordinatedLeaderElection=true has no effect: berth competes for its Lease", {kFlag});
  } else if (const std::string hint = misspelling_hint(gate); !hint.empty() || gate.empty()) {
    findings.refuse(fmt::format("unrecognized feature gate \"{}\"{}", gate, hint), {kFlag});
  }
}

void read_setting(std::string_view setting, std::map<std::string_view, bool>& values,
                  ConfigFindings& findings) {
  constexpr std::string_view kComponent = "kube:";
  if (setting.starts_with(kComponent)) setting.remove_prefix(kComponent.size());
  const size_t equals = setting.find('=');
  const std::string_view gate = trim(setting.substr(0, equals));
  const std::optional<bool> value =
      equals == std::string_view::npos ? std::nullopt : parse_boolean(trim(setting.substr(equals + 1)));
  if (value) {
    values[gate] = *value;
  } else {
    findings.refuse(fmt::format("\"{}\" should be {}=true or {}=false", setting, gate, gate), {kFlag});
  }
}

}  // namespace

std::vector<GateSetting> parse_feature_gates(std::span<const std::string> flags, ConfigFindings& findings) {
  std::map<std::string_view, bool> values;
  for (const std::string& flag : flags) {
    for (const std::string_view setting : split(flag, ',')) {
      if (!trim(setting).empty()) read_setting(trim(setting), values, findings);
    }
  }
  std::vector<GateSetting> settings;
  for (const auto& [gate, on] : values) {
    if (const std::optional<Feature> feature = feature_of_gate(gate)) {
      settings.push_back({*feature, on});
    } else {
      check_other_gate(gate, on, findings);
    }
  }
  if (const auto all = values.find("AllBeta"); all != values.end() && !all->second)
    findings.refuse("AllBeta=false changes how pods are placed; name each gate instead", {kFlag});
  return settings;
}

}  // namespace berth::config
