// Keeps a pod off nodes where another holds a host port that it needs.
#include "base/format.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/factories.h"

namespace berth {
namespace {

constexpr ReasonCode kPortInUse{"PortInUse", "node(s) didn't have free ports for the requested pod ports",
                                ReasonCode::Preemption::MayHelp};

int conflicts_with(const PodInfo& other, const ContainerPort& port) {
  return static_cast<int>(std::ranges::count_if(
      other.demand->host_ports, [&](const ContainerPort& held) { return conflict(held, port); }));
}

class NodePorts : public Filter {
 public:
  explicit NodePorts(const Cluster& cluster) : cluster_(cluster) {}

  Prefilter prefilter(const PodInfo& pod) override {
    ports_ = pod.demand->host_ports;
    return {.applies = !ports_.empty()};
  }

  void filter(Verdicts& verdicts) override {
    for (const ContainerPort& port : ports_) {
      cluster_.ports().for_each_conflict(port, [&](const NodeCountsPtr& holders) {
        const auto by_node = cluster_.by_domain(holders, Symbol());
        for (const DomainCounts::Tier& tier : by_node->tiers()) verdicts.reject(tier.nodes, {&kPortInUse});
      });
    }
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    return first_taken(node, overlay) == nullptr ? Reasons{} : Reasons{{&kPortInUse}};
  }

  Detail detail(NodeId node, const Overlay& overlay, const Reason& /*reason*/) override {
    const ContainerPort& port = *first_taken(node, overlay);
    for (const PodInfo* other : cluster_.nodes().pods(node)) {
      if (conflicts_with(*other, port) > 0)
        return {fmt::format("has host port {} taken by {}", port.text(), other->meta().key().text())};
    }
    return {fmt::format("has host port {} taken", port.text())};
  }

 private:
  const ContainerPort* first_taken(NodeId node, const Overlay& overlay) const {
    for (const ContainerPort& port : ports_) {
      int holders = overlay.count([&port](const PodInfo& other) { return conflicts_with(other, port); });
      cluster_.ports().for_each_conflict(port,
                                         [&](const NodeCountsPtr& counts) { holders += counts->on(node); });
      if (holders > 0) return &port;
    }
    return nullptr;
  }

  const Cluster& cluster_;
  std::span<const ContainerPort> ports_;
};

}  // namespace

std::unique_ptr<Filter> node_ports_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<NodePorts>(cluster);
}

}  // namespace berth
