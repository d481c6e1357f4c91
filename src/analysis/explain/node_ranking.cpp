#include "analysis/explain/node_ranking.h"

#include "base/map.h"

namespace berth::analysis {

std::vector<NodeGroup> group_misses(const Explanation& explanation) {
  std::vector<std::pair<Miss, const NodeVerdict*>> misses;
  for (const NodeVerdict& node : explanation.nodes) {
    if (!node.feasible()) misses.emplace_back(miss_of(node.reasons), &node);
  }
  std::ranges::stable_sort(misses, {}, [](const auto& each) { return each.first.distance; });
  std::vector<NodeGroup> groups;
  Map<uint64_t, size_t> positions;
  for (const auto& [miss, node] : misses) {
    const auto [entry, added] = positions.try_emplace(miss.likeness, groups.size());
    NodeGroup& group = added ? groups.emplace_back() : groups[entry->second];
    group.nodes.push_back(node);
    group.size += node->stands_for;
  }
  return groups;
}

std::vector<const NodeVerdict*> rank_feasible(const Explanation& explanation) {
  std::vector<const NodeVerdict*> nodes;
  for (const NodeVerdict& node : explanation.nodes) {
    if (node.feasible()) nodes.push_back(&node);
  }
  std::ranges::stable_sort(nodes, std::greater(), [&](const NodeVerdict* node) {
    return std::pair(node->name == explanation.decision.placement.node, node->total);
  });
  return nodes;
}

}  // namespace berth::analysis
