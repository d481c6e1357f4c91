#pragma once

#include "plugins/plugin_info.h"

namespace berth::plugins {

void read_node_affinity_args(Fields& f, PluginArgs& args, ArgumentWarner warn);
void write_node_affinity_args(JsonWriter& json, const PluginArgs& args, Point point);

}  // namespace berth::plugins
