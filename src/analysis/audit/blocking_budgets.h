// Disruption budgets under which the eviction API refuses even the first eviction, so that no drain can end.
#pragma once

#include "analysis/room.h"
#include "cluster/cluster.h"

namespace berth::analysis {

struct BlockingBudget {
  std::string why;
  bool overlaps = false;        // with another budget
  bool lacks_replicas = false;  // it is a share of a count that its pods' controllers do not have
  bool is_by_design = false;    // it blocks even when all its pods are ready
  std::vector<PodPtr> pods;     // those that a drain would evict
};

Map<ObjectKey, BlockingBudget> blocking_budgets(const Cluster& cluster, std::span<const PodPtr> waiting);

// Whole sentences.
std::string budget_remedy(const Cluster& cluster, const PodDisruptionBudget& budget,
                          const BlockingBudget& blocking);

}  // namespace berth::analysis
