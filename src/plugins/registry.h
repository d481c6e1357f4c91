// The one table of plugins. Nothing registers itself: a plugin that is not in the table does not exist.
#pragma once

#include <span>

#include "plugins/factories.h"

namespace berth {

// kube-scheduler's extension points, in the order of its cycle.
enum class Point : uint8_t {
  PreEnqueue,
  QueueSort,
  PreFilter,
  Filter,
  PostFilter,
  PreScore,
  Score,
  Reserve,
  Permit,
  PreBind,
  Bind,
  PostBind
};
constexpr size_t kPointCount = static_cast<size_t>(Point::PostBind) + 1;

template <class... Points>
constexpr uint32_t points(Points... each) {
  return ((uint32_t{1} << static_cast<int>(each)) | ...);
}

struct PluginInfo {
  std::string_view name;
  FilterFactory* filter = nullptr;
  LocalFactory* local_scorer = nullptr;
  NormalizedFactory* normalized_scorer = nullptr;
  int64_t weight = 1;  // in the default profile
  bool by_default = true;
  std::string_view gate;  // the feature gate that it needs, if any
  uint32_t also_at = 0;   // the points, besides Filter and Score, where a configuration may name it
  bool stock = true;      // false for berth's own, which --stock leaves out

  bool scores() const { return local_scorer != nullptr || normalized_scorer != nullptr; }
  bool extends(Point point) const {
    if (point == Point::Filter) return filter != nullptr;
    return (point == Point::Score && scores()) || (also_at & points(point)) != 0;
  }
};

// In the default profile's order. A plugin with no factory names something that the queue or the engine does.
std::span<const PluginInfo> all_plugins();
// Null if there is none.
const PluginInfo* find_plugin(std::string_view name);

// The plugin must have that part.
void add_filter(Profile& profile, const PluginInfo& plugin, const PluginArgs& args);
void add_scorer(Profile& profile, const PluginInfo& plugin, const PluginArgs& args, int64_t weight);

// The default plugins and weights.
Profile default_profile(const PluginArgs& args = {});

}  // namespace berth
