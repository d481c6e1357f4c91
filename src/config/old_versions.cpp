#include "config/old_versions.h"

#include <fmt/core.h>

namespace berth::config {
namespace {

using Strategy = NodeResourcesFitArgs::Strategy;
using Entry = PluginSet::Entry;

bool is_volume_limit(std::string_view plugin) {
  return plugin == "EBSLimits" || plugin == "GCEPDLimits" || plugin == "AzureDiskLimits" ||
         plugin == "CinderLimits";
}

}  // namespace

void drop_volume_limits(PluginSets& sets) {
  const auto drop = [](PluginSet& set) {
    const auto is_gone = [](const Entry& entry) { return is_volume_limit(entry.name); };
    std::erase_if(set.enabled, is_gone);
    std::erase_if(set.disabled, is_gone);
  };
  drop(sets.multi_point);
  std::ranges::for_each(sets.by_point, drop);
}

std::string_view successor_of(std::string_view plugin) {
  if (is_volume_limit(plugin)) return "NodeVolumeLimits";
  return strategy_of(plugin) ? "NodeResourcesFit" : "";
}

std::optional<Strategy> strategy_of(std::string_view plugin) {
  if (plugin == "NodeResourcesLeastAllocated") return Strategy::LeastAllocated;
  if (plugin == "NodeResourcesMostAllocated") return Strategy::MostAllocated;
  if (plugin == "RequestedToCapacityRatio") return Strategy::RequestedToCapacityRatio;
  return std::nullopt;
}

std::optional<Entry> modernize(PluginSets& sets, const ConfigContext& context) {
  PluginSet& score = sets.at(Point::Score);
  // Only LeastAllocated was on by default, so only that can be turned off.
  for (Entry& entry : score.disabled) {
    if (strategy_of(entry.name) == Strategy::LeastAllocated) entry.name = "NodeResourcesFit";
  }
  std::erase_if(score.disabled, [](const Entry& entry) { return strategy_of(entry.name).has_value(); });
  std::optional<Entry> scorer;
  for (Entry& entry : score.enabled) {
    if (!strategy_of(entry.name)) continue;
    context.findings.warn(
        fmt::format("{} is read as the one scoring strategy of NodeResourcesFit", entry.name), entry.source);
    scorer = entry;
    entry.name = "NodeResourcesFit";
  }
  return scorer;
}

}  // namespace berth::config
