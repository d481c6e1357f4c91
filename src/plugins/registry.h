// The one table of plugins. Nothing registers itself: a plugin that is not in the table does not exist.
#pragma once

#include <span>

#include "plugins/plugin_info.h"

namespace berth::plugins {

// In the default profile's order.
std::span<const PluginInfo> all_plugins();
// Null if there is none.
const PluginInfo* find_plugin(std::string_view name);

// The plugin must have that part.
void add_filter(Profile& profile, const PluginInfo& plugin, const PluginArgs& args);
void add_scorer(Profile& profile, const PluginInfo& plugin, const PluginArgs& args, int64_t weight);

// The default release's default plugins and weights.
Profile default_profile(const PluginArgs& args = {});

}  // namespace berth::plugins
