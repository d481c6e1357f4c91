// Keeps a pod off nodes where another holds a host port that it needs.
#include "base/format.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

constexpr ReasonCode kPortInUse{"PortInUse", "node(s) didn't have free ports for the requested pod ports",
                                ReasonCode::Preemption::MayHelp, kWakeOnRelease, kubelet_refuses_too};

class NodePorts : public Filter {
 public:
  explicit NodePorts(const Cluster& cluster) : cluster_(cluster) {}

  Reach reach() const override { return Reach::NodeAndItsPods; }

  Prefilter prefilter(const PodInfo& pod) override {
    const std::vector<ContainerPort>& ports = pod.demand->host_ports;
    if (ports.empty()) return {.applies = false};
    wanted_ = {};
    holders_.clear();
    by_node_.reset();
    imagined_.restart(0);
    for (const ContainerPort& port : ports) {
      for (const PortKey& key : PortKey::conflicting(port)) {
        if (!wanted_.emplace(key, &port).second) continue;
        if (NodeCountsPtr holders = cluster_.ports().holders(key)) holders_.push_back(std::move(holders));
      }
    }
    return {};
  }

  void filter(Verdicts& verdicts) override {
    for (const NodeCountsPtr& holders : holders_) {
      const auto by_node = cluster_.by_domain(holders, Symbol());
      for (const DomainCounts::Tier& tier : by_node->tiers()) verdicts.reject(tier.nodes, {&kPortInUse});
    }
  }

  Reasons fits(NodeId node, const Overlay& overlay) override {
    const int change = imagined_.of(overlay, [this](int& sum, const PodInfo& other, int sign) {
      for_each_conflict(other, [&](const ContainerPort& /*port*/) { sum += sign; });
    });
    return conflicts_on(node) + change > 0 ? Reasons{{&kPortInUse}} : Reasons{};
  }

  // The first of the pod's ports that is taken.
  Detail detail(NodeId node, const Overlay& overlay, const Reason& /*reason*/) override {
    const ContainerPort* first = nullptr;
    std::string by;
    const auto look_at = [&](const PodInfo& other, bool placed) {
      for_each_conflict(other, [&](const ContainerPort& port) {
        if (first != nullptr && first <= &port) return;
        first = &port;
        by = placed ? " by " + other.meta().key().text() : "";
      });
    };
    for (const PodInfo* other : cluster_.nodes().pods(node)) look_at(*other, true);
    for (const Overlay::Change& change : overlay.changes()) look_at(*change.pod, false);
    return {fmt::format("has host port {} taken{}", first->text(), by)};
  }

  void add_misses(const NodeSet& nodes, std::span<Miss> misses) override {
    add_misses_by_sort(nodes, misses, [](NodeId /*node*/) { return uint64_t{0}; });
  }

  bool add_grounds(std::vector<NodeCountsPtr>& counts) const override {
    counts.insert(counts.end(), holders_.begin(), holders_.end());
    return true;
  }

 private:
  // Visits one of the pod's ports for each of the other's filings that it wants.
  void for_each_conflict(const PodInfo& other, FunctionRef<void(const ContainerPort&)> visit) const {
    for (const ContainerPort& held : other.demand->host_ports) {
      for (const PortKey& key : PortKey::filed_under(held)) {
        if (const auto* port = lookup(wanted_, key)) visit(**port);
      }
    }
  }

  // What for_each_conflict() finds among the node's pods.
  int conflicts_on(NodeId node) {
    if (!by_node_) {
      by_node_.emplace();
      for (const NodeCountsPtr& holders : holders_) {
        for (const auto& [each, count] : holders->by_node()) (*by_node_)[each] += count;
      }
    }
    const int* count = lookup(*by_node_, node);
    return count != nullptr ? *count : 0;
  }

  const Cluster& cluster_;
  Map<PortKey, const ContainerPort*> wanted_;  // with the first port that wants it
  std::vector<NodeCountsPtr> holders_;
  std::optional<Map<NodeId, int>> by_node_;
  OverlaySum<int> imagined_;
};

std::unique_ptr<Filter> node_ports_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<NodePorts>(cluster);
}

}  // namespace

PluginInfo node_ports_plugin() {
  return {.name = "NodePorts", .filter = node_ports_filter, .also_at = points(Point::PreFilter)};
}

}  // namespace berth::plugins
