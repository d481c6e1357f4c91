// A profile's "plugins": what is enabled and disabled where, and how that merges with the defaults.
#pragma once

#include <array>

#include "config/context.h"
#include "config/plan.h"

namespace berth::config {

struct PluginSet {
  struct Entry {
    std::string name;
    int32_t weight = 0;
    Source source;
  };

  std::vector<Entry> enabled;
  std::vector<Entry> disabled;
};

struct PluginSets {
  PluginSet multi_point;
  std::array<PluginSet, kPointCount> by_point;

  PluginSet& at(Point point) { return by_point[static_cast<size_t>(point)]; }
  const PluginSet& at(Point point) const { return by_point[static_cast<size_t>(point)]; }
};

// As a configuration spells it: "preFilter".
std::string_view point_name(Point point);
// `; did you mean "X"?`, or why the name is no longer a plugin, or nothing.
std::string plugin_hint(std::string_view name);

PluginSets read_plugin_sets(Fields& f, const ConfigContext& context);

}  // namespace berth::config
