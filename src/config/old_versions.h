// The plugins of the v1beta versions that were later folded into others.
#pragma once

#include "config/plugin_sets.h"

namespace berth::config {

// The plugin that does its work today, or nothing if it is not one of them.
std::string_view successor_of(std::string_view plugin);

// The strategy of NodeResourcesFit that was a plugin of this name in v1beta1, if any.
std::optional<NodeResourcesFitArgs::Strategy> strategy_of(std::string_view plugin);

// Rewrites the scorers in today's names. Returns the one of those scorers that was enabled, if any.
std::optional<PluginSet::Entry> modernize(PluginSets& sets, const ConfigContext& context);

// EBSLimits and its siblings leave a disk to NodeVolumeLimits once it is migrated to CSI, as all now are.
void drop_volume_limits(PluginSets& sets);

}  // namespace berth::config
