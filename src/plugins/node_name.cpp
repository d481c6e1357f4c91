// Keeps a pod that names its node to that node.
#include "base/format.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

constexpr ReasonCode kOtherNode{"NodeNameMismatch", "node(s) didn't match the requested node name",
                                ReasonCode::Preemption::Useless, kWakeOnNodes};

class NodeName : public Filter {
 public:
  explicit NodeName(const Cluster& cluster) : nodes_(cluster.nodes()) {}

  Reach reach() const override { return Reach::NodeObject; }

  Prefilter prefilter(const PodInfo& pod) override {
    wanted_ = &pod.pod->node_name;
    return {.applies = !wanted_->empty()};
  }

  void filter(Verdicts& verdicts) override {
    NodeSet named(nodes_.capacity());
    if (const NodeId node = nodes_.find(*wanted_); node != kNoNode) named.insert(node);
    verdicts.reject_all_but(named, {&kOtherNode});
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    return nodes_.name(node) == *wanted_ ? Reasons{} : Reasons{{&kOtherNode}};
  }

  Detail detail(NodeId /*node*/, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    return {fmt::format("is not {}, the pod's nodeName", *wanted_)};
  }

 private:
  const NodeTable& nodes_;
  const Symbol* wanted_ = nullptr;
};

std::unique_ptr<Filter> node_name_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<NodeName>(cluster);
}

}  // namespace

PluginInfo node_name_plugin() { return {.name = "NodeName", .filter = node_name_filter}; }

}  // namespace berth::plugins
