// Gives every node one point.
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

class EqualPriority : public NormalizedScorer {
 public:
  bool score(const PodInfo& /*pod*/, const NodeSet& feasible, Levels& scores) override {
    scores.reset(feasible);
    scores.add(feasible, 1);
    return true;
  }
};

std::unique_ptr<NormalizedScorer> equal_priority_scorer(const Cluster& /*cluster*/,
                                                        const PluginArgs& /*args*/) {
  return std::make_unique<EqualPriority>();
}

}  // namespace

PluginInfo equal_priority_plugin() {
  return {.name = "EqualPriority", .normalized_scorer = equal_priority_scorer, .by_default = false};
}

}  // namespace berth::plugins
