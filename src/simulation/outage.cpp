#include "simulation/outage.h"

#include "base/format.h"
#include "engine/plugin.h"

namespace berth::simulation {
namespace {

constexpr ReasonCode kNodeLost{"NodeLost", "node(s) were lost"};

class FailedNodes : public Filter {
 public:
  FailedNodes(const Cluster& cluster, NodeSet& failed) : nodes_(cluster.nodes()), failed_(failed) {}

  Prefilter prefilter(const PodInfo& /*pod*/) override {
    failed_.resize(nodes_.capacity());
    return {};
  }
  void filter(Verdicts& verdicts) override { verdicts.reject(failed_, {&kNodeLost}); }
  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    return failed_.contains(node) ? Reasons{{&kNodeLost}} : Reasons{};
  }
  Detail detail(NodeId /*node*/, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    return {"is lost"};
  }

 private:
  const NodeTable& nodes_;
  NodeSet& failed_;
};

std::vector<Profile> avoiding(std::span<const Profile> profiles, NodeSet& failed) {
  std::vector<Profile> changed(profiles.begin(), profiles.end());
  const auto make = [&failed](const Cluster& cluster) {
    return std::make_unique<FailedNodes>(cluster, failed);
  };
  for (Profile& profile : changed) profile.filters.insert(profile.filters.begin(), {"Outage", make});
  return changed;
}

}  // namespace

Outage::Outage(Cluster& cluster, std::span<const Profile> profiles, uint64_t seed)
    : cluster_(cluster), schedulers_(cluster, avoiding(profiles, failed_), seed) {}

void Outage::fail(std::span<const NodeId> nodes) {
  failed_.clear(cluster_.nodes().capacity());
  for (const NodeId node : nodes) failed_.insert(node);
}

bool Outage::has_failed(const Symbol& node) const {
  const NodeId id = cluster_.nodes().find(node);
  return id < failed_.size() && failed_.contains(id);
}

std::optional<std::string> Outage::objection_to(const Pod& pod) const {
  if (pod.node_name.empty() || !has_failed(pod.node_name)) return std::nullopt;
  return fmt::format("it names the node {}, which is lost", pod.node_name);
}

void Outage::taint() {
  for (const NodeId id : failed_) {
    const auto node = std::make_shared<Node>(cluster_.nodes()[id]);
    add_node_taint(*node, "unreachable", TaintEffect::NoSchedule);
    add_node_taint(*node, "unreachable", TaintEffect::NoExecute);
    cluster_.put(node);
  }
}

void add_node_taint(Node& node, std::string_view name, TaintEffect effect) {
  const Taint taint{Symbol(fmt::format("node.kubernetes.io/{}", name)), {}, effect};
  if (std::ranges::count(node.taints, taint) == 0) node.taints.push_back(taint);
}

}  // namespace berth::simulation
