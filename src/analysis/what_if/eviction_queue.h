// The pods that a drain has yet to evict. kubectl asks for each again and again, but a budget that refuses
// one refuses all that are like it, and goes on doing so until its pods change. So only the first of them is
// offered.
#pragma once

#include <deque>
#include <map>

#include "analysis/what_if/eviction_api.h"

namespace berth::analysis {

class EvictionQueue {
 public:
  using Evict = FunctionRef<void(const PodPtr&)>;

  EvictionQueue(const Cluster& cluster, EvictionApi& api) : cluster_(cluster), api_(api) {}

  // Both evict in the order of the pods, and skip those that have left by themselves.
  void offer(std::span<const PodPtr> pods, Evict evict);
  // Those that these budgets have refused. Returns whether any was evicted.
  bool offer_again(std::span<const ObjectKey> budgets, Evict evict);
  // By budget.
  std::vector<Blockage> blockages() const;
  int64_t offers() const { return offers_; }

 private:
  // Under the same budgets, and all ready or all not.
  struct AlikePods {
    std::deque<std::pair<size_t, PodPtr>> pods;  // with their turn
    std::string message;
  };

  // Nothing if the pod is no longer there.
  std::optional<Blockage> offer(const PodPtr& pod, Evict evict);

  const Cluster& cluster_;
  EvictionApi& api_;
  std::map<std::vector<ObjectKey>, std::array<AlikePods, 2>> refused_;
  int64_t offers_ = 0;
  int64_t evictions_ = 0;
};

// Whether this very pod has a node.
bool is_in_place(const Cluster& cluster, const PodPtr& pod);

}  // namespace berth::analysis
