// The eviction API, and the controller that keeps the status of PodDisruptionBudgets. For the cluster's
// thread.
#pragma once

#include "analysis/what_if/healthy_counts.h"
#include "analysis/what_if/what_if.h"

namespace berth::analysis {

// How many healthy pods the budget needs, if these are all that it covers and their workloads are to have so
// many more. Nothing where its controller cannot tell, and so allows no eviction.
std::optional<int64_t> healthy_pods_needed(const Cluster& cluster, const PodDisruptionBudget& budget,
                                           std::span<const PodPtr> pods, int64_t more_replicas = 0);
// Why the controller cannot work the budget out; empty if it can. needed is what the function above gave.
std::string why_unworkable(const PodDisruptionBudget& budget, std::optional<int64_t> needed);

// A budget starts from its status, and follows the pods that come and go from then on. One with no status is
// counted from its pods alone.
class EvictionApi {
 public:
  // Before the cluster's pods change.
  EvictionApi(const Cluster& cluster, std::span<const PodPtr> waiting);

  // Before the first eviction, once the workloads have the replicas that they will keep.
  void start(std::span<const PodPtr> waiting);
  // After pods have come or gone. Returns the budgets that may now answer otherwise.
  std::vector<ObjectKey> recount();
  // Grants the eviction, which the caller then carries out; or says why not, with no pods in the answer.
  std::optional<Blockage> evict(const Pod& pod);
  // Whether the controller cannot work the budget out.
  bool is_unworkable(const ObjectKey& budget) {
    return !why_unworkable(*cluster_.objects().find<PodDisruptionBudget>(budget), needs_[budget]).empty();
  }

 private:
  // How many healthy pods the budgets need. Nothing where the controller cannot tell, and so allows no
  // eviction.
  using Needs = Map<ObjectKey, std::optional<int64_t>>;

  // What the status says beyond berth's own count.
  struct Offset {
    int64_t needed = 0;
    int64_t spare = 0;
  };

  Needs count_needs(std::span<const PodPtr> waiting) const;
  std::optional<Blockage> ask(const PodDisruptionBudget& budget, const Pod& pod);

  const Cluster& cluster_;
  Map<ObjectKey, Offset> offsets_;
  Needs needs_;
  HealthyCounts healthy_{cluster_};
  Map<ObjectKey, int64_t> granted_;  // evictions of healthy pods, since the last count
};

}  // namespace berth::analysis
