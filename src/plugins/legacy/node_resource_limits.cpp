// Breaks ties, by one point, towards nodes that are large enough for the pod's cpu limit or its memory limit.
#include <array>

#include "api/core/pod_requests.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {
namespace {

class NodeResourceLimits : public LocalScorer {
 public:
  explicit NodeResourceLimits(const Cluster& cluster) : usage_(cluster.usage()) {}

  bool prescore(const PodInfo& pod, const NodeSet& /*feasible*/, Shape& shape) override {
    ResourceList limits = pod.spec().resources.limits;
    fill_in(limits,
            aggregate(pod.spec(), [](const Container& container) { return container.resources.limits; }));
    const auto limit_of = [&](const Symbol& name) {
      return Limit{&usage_[name], resource::amount(name, limits.get(name))};
    };
    limits_ = {limit_of(resource::cpu()), limit_of(resource::memory())};
    for (const Limit& limit : limits_) shape.push_back(limit.amount);
    return true;
  }

  int score(NodeId node) override {
    const auto is_met = [node](const Limit& limit) {
      return limit.amount > 0 && limit.amount <= limit.column->allocatable[node];
    };
    return std::ranges::any_of(limits_, is_met) ? 1 : 0;
  }

 private:
  struct Limit {
    const ResourceColumn* column = nullptr;
    int64_t amount = 0;
  };

  const Usage& usage_;
  std::array<Limit, 2> limits_;
};

std::unique_ptr<LocalScorer> node_resource_limits_scorer(const Cluster& cluster, const PluginArgs& /*args*/) {
  return std::make_unique<NodeResourceLimits>(cluster);
}

}  // namespace

PluginInfo node_resource_limits_plugin() {
  return {.name = "NodeResourceLimits",
          .local_scorer = node_resource_limits_scorer,
          .by_default = false,
          .needs = Feature::ResourceLimitsPriority,
          .also_at = points(Point::PreScore)};
}

}  // namespace berth::plugins
