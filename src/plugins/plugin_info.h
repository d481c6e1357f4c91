// All that a plugin declares about itself. Its own file fills this in, and plugins/registry.cpp lists it.
#pragma once

#include <any>
#include <map>
#include <optional>
#include <typeindex>

#include "api/features.h"
#include "base/function_ref.h"
#include "engine/profile.h"
#include "plugins/args.h"

namespace berth::base {
class JsonWriter;
}  // namespace berth::base

namespace berth::plugins {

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

// A profile's arguments: a struct of each type, which has its defaults until it is changed.
class PluginArgs {
 public:
  // Whether scores follow Kubernetes 1.9, as they do under a Policy.
  bool legacy = false;
  Features features;
  // Whether to do only what kube-scheduler does.
  bool stock = false;

  int top_score() const { return legacy ? 10 : 100; }

  template <class Args>
  const Args& of() const {
    static const Args defaults{};
    const auto found = by_type_.find(typeid(Args));
    return found == by_type_.end() ? defaults : std::any_cast<const Args&>(found->second);
  }
  template <class Args>
  Args& of() {
    return std::any_cast<Args&>(by_type_.try_emplace(typeid(Args), Args{}).first->second);
  }

 private:
  std::map<std::type_index, std::any> by_type_;
};

// Makes the part of a plugin that an engine runs.
template <class Part>
using PluginFactory = std::unique_ptr<Part>(const Cluster&, const PluginArgs&);

// Notes a warning about a field.
using ArgumentWarner = FunctionRef<void(std::string_view field, std::string cause)>;

struct PluginInfo {
  std::string_view name;
  PluginFactory<Filter>* filter = nullptr;
  PluginFactory<LocalScorer>* local_scorer = nullptr;
  PluginFactory<NormalizedScorer>* normalized_scorer = nullptr;
  int64_t weight = 1;  // in the default profile
  bool by_default = true;
  std::optional<Feature> needs;
  // Without this feature, that part is left out of every profile.
  std::optional<Feature> filters_with;
  std::optional<Feature> scores_with;
  uint32_t also_at = 0;  // the points, besides Filter and Score, where a configuration may name it
  bool stock = true;     // false for berth's own, which --stock leaves out

  // Reads and checks the "args" of its pluginConfig. Without it, every field there is unknown.
  void (*read_args)(Fields&, PluginArgs&, ArgumentWarner) = nullptr;
  // Writes, into an open map, those that bear on the point.
  void (*write_args)(JsonWriter&, const PluginArgs&, Point) = nullptr;

  // For a plugin with no factory, which names something that the queue or the engine does: the point at which
  // it must be enabled for that.
  std::optional<Point> acts_at;
  // What it changes in a profile that has it, besides adding its parts.
  void (*configure)(Profile&, const PluginArgs&) = nullptr;
  // Whether its score favours fuller nodes.
  bool (*packs)(const PluginArgs&) = nullptr;
  // If so, a profile that packs has it only by naming it.
  bool spreads = false;

  bool scores() const { return local_scorer != nullptr || normalized_scorer != nullptr; }
  bool filters_under(const Features& features) const {
    return filter != nullptr && (!filters_with || features.has(*filters_with));
  }
  bool scores_under(const Features& features) const {
    return scores() && (!scores_with || features.has(*scores_with));
  }
  bool extends(Point point) const {
    if (point == Point::Filter) return filter != nullptr;
    return (point == Point::Score && scores()) || (also_at & points(point)) != 0;
  }
};

}  // namespace berth::plugins
