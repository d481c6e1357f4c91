#include "analysis/explain/node_ranking.h"

#include "base/map.h"

namespace berth::analysis {
namespace {

// Each reason adds up to 1, and one that evicting pods cannot cure a little more.
double distance(const NodeVerdict* node) {
  double sum = 0;
  for (const ExplainedReason& each : node->reasons)
    sum += each.detail.distance + (each.reason.preemption_may_help() ? 0 : 0.25);
  return sum;
}

// Reasons without degrees are alike only if their facts are: two different taints make two groups.
std::string group_key(const NodeVerdict& node) {
  std::string key;
  for (const ExplainedReason& each : node.reasons) {
    const bool by_facts = each.detail.distance >= 1 && !each.reason.preemption_may_help() &&
                          each.reason.subject.empty() && !each.detail.quotes_own_name;
    key += each.reason.message() + (by_facts ? each.detail.text : "") + '\n';
  }
  return key;
}

}  // namespace

std::vector<NodeGroup> group_misses(const Explanation& explanation) {
  std::vector<const NodeVerdict*> misses;
  for (const NodeVerdict& node : explanation.nodes) {
    if (!node.feasible()) misses.push_back(&node);
  }
  std::ranges::stable_sort(misses, {}, distance);
  std::vector<NodeGroup> groups;
  Map<std::string, size_t> positions;
  for (const NodeVerdict* node : misses) {
    const auto [entry, added] = positions.try_emplace(group_key(*node), groups.size());
    if (added) groups.emplace_back();
    groups[entry->second].nodes.push_back(node);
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
