// Counts, by node, the pods of each query in use, so that no rule has to walk the pods.
#pragma once

#include "cluster/node_counts.h"
#include "cluster/pod_query.h"
#include "cluster/pod_table.h"

namespace berth::cluster {

class PodCounts {
 public:
  PodCounts(const PodTable& pods, const ObjectStore& objects, WorkMeter& work)
      : pods_(pods), objects_(objects), work_(work) {}

  // Kept up to date for as long as the caller holds it.
  NodeCountsPtr of(const PodQuery& query) const;

  // sign is 1 for a pod that has come, and -1 for one that goes.
  void count(const PodInfo& pod, int sign);
  // With -1 before a namespace's labels change, and 1 after.
  void count_namespace(const Symbol& ns, int sign);

 private:
  struct Counter {
    PodQuery query;
    uint64_t steps;  // of the query
    std::shared_ptr<NodeCounts> counts;
  };

  // Pods that no query can tell apart.
  struct AlikePods {
    ObjectMeta meta;
    std::vector<NodeId> nodes;
  };

  void start(const Counter& counter) const;
  void count_alike(const Counter& counter) const;
  void drop_unused() const;

  const PodTable& pods_;
  const ObjectStore& objects_;
  WorkMeter& work_;
  mutable Map<PodQuery, std::unique_ptr<Counter>> counters_;
  mutable SelectorIndex<Counter> index_;
  mutable size_t kept_ = 0;  // by the last drop_unused()
  // For a pod with many terms that each select most pods. Both last until a pod comes or goes.
  mutable int wide_queries_ = 0;
  mutable std::vector<AlikePods> alike_;
  mutable uint64_t wasted_ = 0;  // steps since then, on counters that nobody holds
};

}  // namespace berth::cluster
