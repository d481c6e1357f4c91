#include "engine/misses.h"

#include <cassert>

#include "cluster/cluster.h"
#include "engine/plugin.h"

namespace berth::engine {

// A reason that evicting pods cannot cure is a little further off. Those without degrees are alike only if
// their facts are: two different taints make two groups.
Miss Miss::of(const Reason& reason, const Detail& detail) {
  const bool by_facts = detail.distance >= 1 && !reason.preemption_may_help() && reason.subject.empty() &&
                        !detail.quotes_own_name;
  return {mix(mix(hash_of(reason.code->message), hash_of(hash_of(reason.subject))),
              by_facts ? hash_of(detail.text) : 0),
          detail.distance + (reason.preemption_may_help() ? 0 : 0.25)};
}

void Filter::add_misses_by_sort(const NodeSet& nodes, std::span<Miss> misses,
                                FunctionRef<uint64_t(NodeId)> sort_of) {
  const Overlay none;
  Map<uint64_t, Miss> known;
  for (const NodeId node : nodes) {
    const auto [entry, is_new] = known.try_emplace(sort_of(node));
    if (is_new) {
      const Reasons reasons = fits(node, none);
      assert(reasons.size() == 1);
      entry->second = Miss::of(reasons.front(), detail(node, none, reasons.front()));
    }
    misses[node].add(entry->second);
  }
}

std::vector<MissGroup> nearest_groups(const Cluster& cluster, const NodeSet& nodes,
                                      std::span<const Miss> misses, size_t most_in_each) {
  const auto is_nearer = [&](NodeId a, NodeId b) {
    if (misses[a].distance != misses[b].distance) return misses[a].distance < misses[b].distance;
    return cluster.nodes().name(a) < cluster.nodes().name(b);
  };
  std::vector<MissGroup> groups;
  Map<uint64_t, size_t> positions;
  for (const NodeId node : nodes) {
    const auto [entry, is_new] = positions.try_emplace(misses[node].likeness, groups.size());
    MissGroup& group = is_new ? groups.emplace_back() : groups[entry->second];
    ++group.nodes;
    std::vector<NodeId>& nearest = group.nearest;
    if (nearest.size() == most_in_each) {
      if (!is_nearer(node, nearest.back())) continue;
      nearest.pop_back();
    }
    nearest.insert(std::ranges::upper_bound(nearest, node, is_nearer), node);
  }
  std::ranges::sort(groups, is_nearer, [](const MissGroup& group) { return group.nearest.front(); });
  return groups;
}

}  // namespace berth::engine
