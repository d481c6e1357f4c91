#pragma once

#include "plugins/plugin_info.h"

namespace berth::plugins {

void read_node_resources_fit_args(Fields& f, PluginArgs& args, ArgumentWarner warn);
void write_node_resources_fit_args(JsonWriter& json, const PluginArgs& args, Point point);

}  // namespace berth::plugins
