#include "config/gates.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.h"
#include "config/gate_names.h"

namespace berth::config {
namespace {

constexpr const char* kFlag = "--feature-gates";

// The spellings that Go takes.
std::optional<bool> parse_boolean(std::string_view text) {
  if (text == "true" || text == "True" || text == "TRUE" || text == "t" || text == "T" || text == "1")
    return true;
  if (text == "false" || text == "False" || text == "FALSE" || text == "f" || text == "F" || text == "0")
    return false;
  return std::nullopt;
}

Result<GateEffect> effect_of(std::string_view gate) {
  using enum GateEffect;
  std::vector<std::string_view> known;
  for (const GateEffect effect : {Switch, AlwaysOn, Lacking, Unrelated}) {
    const std::vector<std::string_view> names = gate_names(effect);
    if (std::ranges::find(names, gate) != names.end()) return effect;
    known.insert(known.end(), names.begin(), names.end());
  }
  // A plugin's name is often given for its gate's.
  const auto longer =
      std::ranges::find_if(known, [&](std::string_view name) { return name.starts_with(gate); });
  std::string hint = did_you_mean(gate, known);
  if (hint.empty() && !gate.empty() && longer != known.end()) hint = did_you_mean(*longer, known);
  return fail(fmt::format("unrecognized feature gate \"{}\"{}", gate, hint));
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

Features parse_feature_gates(std::span<const std::string> flags, ConfigFindings& findings) {
  std::map<std::string_view, bool> values;
  for (const std::string& flag : flags) {
    for (const std::string_view setting : split(flag, ',')) {
      if (!trim(setting).empty()) read_setting(trim(setting), values, findings);
    }
  }
  Features features;
  for (const auto& [gate, on] : values) {
    const Result<GateEffect> effect = effect_of(gate);
    if (!effect) {
      findings.refuse(effect.error().cause, {kFlag});
    } else if (*effect == GateEffect::Switch) {
      features.set(std::ranges::find(kFeatures, gate, &FeatureInfo::gate)->feature, on);
    } else if (*effect == GateEffect::Lacking && on) {
      findings.warn(fmt::format("{}=true asks for behaviour that berth lacks, and has no effect", gate),
                    {kFlag});
    } else if (*effect == GateEffect::AlwaysOn && !on) {
      findings.warn(fmt::format("{}=false has no effect: berth always behaves as if it were on", gate),
                    {kFlag});
    }
  }
  return features;
}

std::vector<std::string> gates_switched_on(const Features& features) {
  std::vector<std::string> gates;
  for (const auto& [feature, gate, by_default] : kFeatures) {
    if (features.has(feature) && !by_default) gates.emplace_back(gate);
  }
  return gates;
}

}  // namespace berth::config
