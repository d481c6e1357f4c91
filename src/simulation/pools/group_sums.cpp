#include "simulation/pools/group_sums.h"

#include "simulation/simulate.h"

namespace berth::simulation {

GroupSums sum_by_group(const ClusterSnapshot& snapshot, const std::map<Symbol, int64_t>& pods,
                       std::span<const AddedNode> added) {
  const NodePools& pools = snapshot.pools();
  if (!pools.has_groups()) return {};
  const NodeTable& nodes = snapshot.cluster().nodes();
  std::map<Symbol, GroupSum> groups;
  const auto count = [&](const Node& node) {
    GroupSum& group = groups[pools.group_of(node)];
    ++group.nodes;
    if (const int64_t* placed = lookup(pods, node.meta.name)) group.pods += *placed;
  };
  for (const NodeId id : nodes.present()) count(nodes[id]);
  for (const AddedNode& each : added) {
    if (nodes.find(each.node->meta.name) == kNoNode) count(*each.node);
    ++groups[pools.group_of(*each.node)].new_nodes;
  }
  GroupSums sums{pools.group_label};
  for (const auto& [name, group] : groups) sums.rows.emplace_back(group).name = name;
  return sums;
}

GroupSums sum_placed(const ClusterSnapshot& snapshot, const Simulation& simulation) {
  if (!snapshot.pools().has_groups()) return {};
  Map<Symbol, int64_t> pods;
  for (const Outcome& each : simulation.pods) ++pods[each.node];
  return sum_by_group(snapshot, {pods.begin(), pods.end()}, simulation.new_nodes);
}

}  // namespace berth::simulation
