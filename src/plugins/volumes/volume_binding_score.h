#pragma once

#include "plugins/plugin_info.h"

namespace berth::plugins {

struct VolumeBindingArgs {
  int32_t bind_timeout_seconds = 600;
  // By default the emptiest storage wins.
  std::vector<NodeResourcesFitArgs::ShapePoint> shape = {{0, 10}, {100, 0}};
};

PluginFactory<NormalizedScorer> volume_binding_scorer;

}  // namespace berth::plugins
