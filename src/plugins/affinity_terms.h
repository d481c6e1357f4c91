// An incoming pod's own affinity terms, with the pods that each matches. Shared by InterPodAffinity's two
// parts.
#pragma once

#include "cluster/cluster.h"

namespace berth {

struct CountedTerm {
  PodQuery query;
  NodeCountsPtr pods;
  Symbol topology_key;
  int weight = 0;  // if preferred; negative for anti-affinity
};

struct OwnTerms {
  // Each has the same query, since a pod must match all of them to count for any.
  std::vector<CountedTerm> affinity;
  std::vector<CountedTerm> anti_affinity;
  std::vector<CountedTerm> preferred;
};

class AffinityTerms {
 public:
  explicit AffinityTerms(const Cluster& cluster) : cluster_(cluster) {}

  std::shared_ptr<const OwnTerms> of(const Pod& pod);

 private:
  OwnTerms resolve(const AffinityRules& rules) const;

  const Cluster& cluster_;
  Cache<AffinityRules, OwnTerms> cache_;
};

}  // namespace berth
