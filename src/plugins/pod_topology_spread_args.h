#pragma once

#include "plugins/plugin_info.h"

namespace berth::plugins {

void read_pod_topology_spread_args(Fields& f, PluginArgs& args, ArgumentWarner warn);
void write_pod_topology_spread_args(JsonWriter& json, const PluginArgs& args, Point point);

}  // namespace berth::plugins
