#include "analysis/capacity/node_filling.h"

#include "admission/quota/quota_rules.h"
#include "admission/quota/quota_usage.h"
#include "engine/plugin.h"

namespace berth::analysis {
namespace {

// One pod that asks as much as all the copies, and that they cannot preempt.
PodPtr ballast(const PodInfo& model, const Symbol& node, int64_t copies) {
  Container container;
  for (const auto& [name, value] : model.demand->to_fit()) {
    container.resources.requests[name] =
        name == resource::cpu() ? Quantity::of_millis(value * copies) : Quantity::of_units(value * copies);
  }
  const auto pod = std::make_shared<Pod>();
  pod->kind = Kind::Pod;
  pod->meta.name = node;
  pod->node_name = node;
  pod->spec = Interned<PodSpec>({.containers = {container}, .priority = model.spec().priority});
  return pod;
}

}  // namespace

NodeByNodeTest::NodeByNodeTest(const Cluster& cluster, const Profile& profile) : cluster_(&cluster) {
  for (const Profile::FilterEntry& entry : profile.filters) {
    std::unique_ptr<Filter> filter = entry.make(cluster);
    if (filter->reach() == Filter::Reach::Cluster) others_.push_back(std::move(filter));
  }
}

bool NodeByNodeTest::passes(const PodPtr& pod) {
  const PodInfo described = cluster_->describe(pod);
  return pod->node_name.empty() && std::ranges::none_of(others_, [&](const auto& filter) {
           return filter->prefilter(described).applies;
         });
}

std::optional<std::map<Symbol, int64_t>> divide_room(const Cluster& cluster, Engine& engine,
                                                     const PodPtr& pod) {
  const PodInfo described = cluster.describe(pod);
  if (!described.demand->host_ports.empty() || !cluster.nominations().empty() || engine.is_gated(*pod))
    return std::nullopt;
  std::map<Symbol, int64_t> copies;
  for (const Symbol& name : engine.rank(pod)) {
    const NodeId node = cluster.nodes().find(name);
    int64_t most = INT32_MAX;
    for (const auto& [resource, value] : described.demand->to_fit())
      most = std::min(most, cluster.usage()[resource].free[node] / value);
    if (most > 0) copies[name] = most;
  }
  return copies;
}

void take_room(Cluster& cluster, const PodPtr& pod, const std::map<Symbol, int64_t>& copies) {
  const PodInfo model = cluster.describe(pod);
  for (const auto& [name, count] : copies) {
    cluster.put(ballast(model, name, count));
    const auto node = std::make_shared<Node>(cluster.nodes()[cluster.nodes().find(name)]);
    node->allocatable[resource::pods()] -= Quantity::of_units(count - 1);
    cluster.put(node);
  }
}

int64_t quota_room(const Cluster& cluster, const Pod& pod) {
  int64_t most = INT64_MAX;
  const ResourceList charge = quota_charge(pod);
  for (const auto& quota : quotas_over(cluster, pod.meta.ns)) {
    if (!in_scope(*quota, pod)) continue;
    for (const auto& [name, amount] : charge) {
      if (!quota->hard.contains(name) || amount.is_zero()) continue;
      Quantity left = quota->hard.get(name);
      left -= quota->used.get(name);
      most = std::min(most, std::max<int64_t>(left.millis(), 0) / amount.millis());
    }
  }
  return most;
}

}  // namespace berth::analysis
