// How many healthy pods each PodDisruptionBudget covers. A pod that has been placed counts as healthy.
#pragma once

#include "analysis/room.h"
#include "api/core/pod_signature.h"
#include "cluster/cluster.h"

namespace berth::analysis {

bool has_not_started(const Pod& pod);

class HealthyCounts {
 public:
  explicit HealthyCounts(const Cluster& cluster) : cluster_(cluster) {}

  // Looks at the nodes whose pods have come or gone. Returns the budgets that have or had pods there.
  std::vector<ObjectKey> update();
  // Makes the next update look at all, as it must after budgets or the status of pods have changed.
  void forget() {
    version_ = Usage::Changes::kNever;
    budgets_.clear();
  }
  // As of the last update.
  int64_t of(const ObjectKey& budget) const;

 private:
  const std::vector<ObjectKey>& budgets_of(const Pod& pod);

  const Cluster& cluster_;
  uint64_t version_ = Usage::Changes::kNever;
  std::vector<std::vector<ObjectKey>> by_node_;  // an entry for each pod and budget
  Map<ObjectKey, int64_t> counts_;
  Map<PodSignature, std::vector<ObjectKey>> budgets_;
};

}  // namespace berth::analysis
