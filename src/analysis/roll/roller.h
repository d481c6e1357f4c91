// One roll from its first step to its last. For the cluster's thread.
#pragma once

#include <map>

#include "analysis/roll/roll.h"
#include "analysis/what_if/eviction_api.h"

namespace berth::analysis {

// What every roll of one command starts from.
struct RollStart {
  const Setup& setup;
  const EvictionApi& evictions;
  std::vector<Symbol> nodes;  // by name
  std::vector<PodPtr> waiting;
};

// What the user, or a fix, chooses.
struct RollTerms {
  int64_t surge = 1;
  int64_t max_unavailable = 0;
  std::optional<NodeType> type;
  std::vector<Offering> extra;  // nodes that are added first, and stay
  // The maxUnavailable that each gets. With 0 it is deleted.
  std::map<ObjectKey, int32_t> budgets;

  // Whether it takes what it needs as it goes, and says so in `needed`.
  bool takes_nodes = false;
  bool takes_budgets = false;
};

struct RollRun {
  Roll roll;
  RollTerms needed;
};

// The cluster ends as it began. The result's nodes are those at the end, with their amounts in `before`.
RollRun run_roll(const RollStart& start, const RollTerms& terms);

// Those that the nodes could become: their pools' own, or failing that any that berth knows. The smallest
// first.
std::vector<NodeType> types_for(const ClusterSnapshot& snapshot, std::span<const Symbol> nodes,
                                bool of_any_pool);

}  // namespace berth::analysis
