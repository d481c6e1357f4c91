// Keeps pods off cordoned nodes, unless they tolerate the cordon.
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

constexpr ReasonCode kCordoned{"NodeUnschedulable", "node(s) were unschedulable",
                               ReasonCode::Preemption::Useless, kWakeOnNodes};

class NodeUnschedulable : public Filter {
 public:
  explicit NodeUnschedulable(const Cluster& cluster) : cluster_(cluster) {}

  Reach reach() const override { return Reach::NodeObject; }

  Prefilter prefilter(const PodInfo& pod) override {
    return {.applies = cluster_.node_index().has_cordons() && !tolerates(*pod.spec().tolerations, cordon_)};
  }

  void filter(Verdicts& verdicts) override {
    verdicts.reject(cluster_.node_index().cordoned(), {&kCordoned});
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    return cluster_.nodes()[node].unschedulable ? Reasons{{&kCordoned}} : Reasons{};
  }

  Detail detail(NodeId /*node*/, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    return {"is cordoned"};
  }

 private:
  const Cluster& cluster_;
  const Taint cordon_{Symbol("node.kubernetes.io/unschedulable"), {}, TaintEffect::NoSchedule};
};

std::unique_ptr<Filter> node_unschedulable_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<NodeUnschedulable>(cluster);
}

}  // namespace

PluginInfo node_unschedulable_plugin() {
  return {.name = "NodeUnschedulable", .filter = node_unschedulable_filter};
}

}  // namespace berth::plugins
