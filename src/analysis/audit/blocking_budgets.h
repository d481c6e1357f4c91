// Disruption budgets under which the eviction API refuses even the first eviction, so that no drain can end.
#pragma once

#include "analysis/room.h"
#include "cluster/cluster.h"

namespace berth::analysis {

struct BlockingBudget {
  std::string why;
  bool overlaps = false;     // with another budget
  std::vector<PodPtr> pods;  // those that a drain would evict
};

Map<ObjectKey, BlockingBudget> blocking_budgets(const Cluster& cluster, std::span<const PodPtr> waiting);

}  // namespace berth::analysis
