// kube-scheduler's way of merging a profile's plugin sets with the default plugins.
#pragma once

#include "config/plugin_sets.h"

namespace berth::config {

// A plan with the default name and arguments. profile is blamed for what is missing.
ProfilePlan merge_plugins(const PluginSets& sets, const Source& profile, const ConfigContext& context);

}  // namespace berth::config
