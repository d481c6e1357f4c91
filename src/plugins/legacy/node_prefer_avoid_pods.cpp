// Steers the pods of a ReplicaSet or ReplicationController away from nodes whose annotation names it.
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "input/json/json.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

constexpr std::string_view kAnnotation = "scheduler.alpha.kubernetes.io/preferAvoidPods";

class NodePreferAvoidPods : public NormalizedScorer {
 public:
  NodePreferAvoidPods(const Cluster& cluster, int top) : nodes_(cluster.nodes()), top_(top) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    scores.reset(feasible);
    scores.add(feasible, top_);
    const OwnerReference& owner = *pod.meta().controller;
    if (owner.kind != "ReplicaSet" && owner.kind != "ReplicationController") return true;
    if (std::exchange(version_, nodes_.version()) != nodes_.version()) read_annotations();
    if (const NodeSet* avoided = lookup(avoided_, Controller{owner.kind, owner.uid}))
      scores.add(*avoided, -top_);
    return true;
  }

 private:
  using Controller = std::pair<Symbol, Symbol>;  // kind and uid

  // An annotation that is not JSON asks for nothing.
  void read_annotations() {
    avoided_.clear();
    for (const NodeId node : nodes_.present()) {
      const Symbol* text = nodes_[node].meta.annotations->find(kAnnotation);
      if (text == nullptr) continue;
      for (const Value entry : parser_.parse(text->view()).value_or(Value())["preferAvoidPods"]) {
        const Value owner = entry["podSignature"]["podController"];
        const Controller controller{Symbol(owner["kind"].text()), Symbol(owner["uid"].text())};
        avoided_.try_emplace(controller, nodes_.capacity()).first->second.insert(node);
      }
    }
  }

  const NodeTable& nodes_;
  int top_;
  JsonParser parser_;
  uint64_t version_ = 0;
  Map<Controller, NodeSet> avoided_;
};

std::unique_ptr<NormalizedScorer> node_prefer_avoid_pods_scorer(const Cluster& cluster,
                                                                const PluginArgs& args) {
  return std::make_unique<NodePreferAvoidPods>(cluster, args.top_score());
}

}  // namespace

PluginInfo node_prefer_avoid_pods_plugin() {
  return {
      .name = "NodePreferAvoidPods", .normalized_scorer = node_prefer_avoid_pods_scorer, .by_default = false};
}

}  // namespace berth::plugins
