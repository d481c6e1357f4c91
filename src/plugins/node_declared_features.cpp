// Keeps a pod off nodes whose kubelet does not declare a feature that its spec needs.
#include "base/text.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

constexpr ReasonCode kUndeclared{"UndeclaredFeature", "node(s) didn't match Pod's required features",
                                 ReasonCode::Preemption::Useless, kWakeOnNodes, kubelet_refuses_too};
constexpr ReasonCode kUndeclaredByName{"UndeclaredFeature",
                                       "node declared features check failed - unsatisfied requirements: {}",
                                       ReasonCode::Preemption::Useless, kWakeOnNodes, kubelet_refuses_too};

// In the order of their names.
std::vector<std::string_view> node_features_for(const PodSpec& spec) {
  std::vector<std::string_view> needed;
  if (any_container(spec, &Container::may_restart_all))
    needed.emplace_back("RestartAllContainersOnContainerExits");
  if (spec.host_network_with_own_users) needed.emplace_back("UserNamespacesHostNetworkSupport");
  if (any_container(spec, &Container::has_bind_mount_options)) needed.emplace_back("VolumeBindMountOptions");
  return needed;
}

class DeclaredFeaturesFilter : public Filter {
 public:
  explicit DeclaredFeaturesFilter(const Cluster& cluster) : cluster_(cluster) {}

  Reach reach() const override { return Reach::NodeObject; }

  Prefilter prefilter(const PodInfo& pod) override {
    needed_ = node_features_for(pod.spec());
    return {.applies = !needed_.empty()};
  }

  void filter(Verdicts& verdicts) override {
    declaring_.expire(cluster_.nodes().version());
    const auto suited = declaring_.get(needed_, [this] {
      NodeSet nodes(cluster_.nodes().capacity());
      for (const NodeId node : cluster_.nodes().present()) nodes.set(node, lacking(node).empty());
      return nodes;
    });
    if (!verdicts.wants_reasons()) return verdicts.reject_all_but(*suited, {&kUndeclared});
    NodeSet others = verdicts.feasible();
    for (const NodeId node : others -= *suited) verdicts.reject(node, fits(node, {}));
  }

  Reasons fits(NodeId node, const Overlay& /*overlay*/) override {
    const std::string names = lacking(node);
    if (names.empty()) return {};
    if (cluster_.features().has(Feature::MessageHidesNodeFeatures)) return {{&kUndeclared}};
    return {{&kUndeclaredByName, Symbol(names)}};
  }

  Detail detail(NodeId node, const Overlay& /*overlay*/, const Reason& /*reason*/) override {
    return {"does not declare " + lacking(node)};
  }

 private:
  std::string lacking(NodeId node) const {
    std::vector<std::string> names;
    for (const std::string_view name : needed_) {
      if (std::ranges::count(*cluster_.nodes()[node].declared_features, name, &Symbol::view) == 0)
        names.emplace_back(name);
    }
    return join(names, ", ");
  }

  const Cluster& cluster_;
  std::vector<std::string_view> needed_;  // of static text
  Cache<std::vector<std::string_view>, NodeSet> declaring_;
};

std::unique_ptr<Filter> node_declared_features_filter(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<DeclaredFeaturesFilter>(cluster);
}

}  // namespace

PluginInfo node_declared_features_plugin() {
  return {.name = "NodeDeclaredFeatures",
          .filter = node_declared_features_filter,
          .filters_with = Feature::NodeDeclaredFeatures,
          .also_at = points(Point::PreFilter)};
}

}  // namespace berth::plugins
