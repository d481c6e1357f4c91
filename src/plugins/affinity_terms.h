// An incoming pod's own affinity terms, with the pods that each matches. Shared by InterPodAffinity's two
// parts.
#pragma once

#include "cluster/cluster.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {

struct CountedTerm {
  std::shared_ptr<const PodQuery> query;
  NodeCountsPtr pods;
  Symbol topology_key;
  int weight = 0;                     // if preferred; negative for anti-affinity
  std::vector<NodeCountsPtr> exempt;  // among those pods, by a NotIn of the query
};

struct OwnTerms {
  // Each has the same query, since a pod must match all of them to count for any. In 1.9 each stands alone.
  std::vector<CountedTerm> affinity;
  std::vector<CountedTerm> anti_affinity;
  std::vector<CountedTerm> preferred;
};

class AffinityTerms {
 public:
  AffinityTerms(const Cluster& cluster, bool legacy) : cluster_(cluster), legacy_(legacy) {}

  std::shared_ptr<const OwnTerms> of(const Pod& pod);

 private:
  OwnTerms resolve(const AffinityRules& rules) const;

  const Cluster& cluster_;
  bool legacy_;
  // Each term holds a count for each node.
  Cache<AffinityRules, OwnTerms> cache_{1024, 24};
};

// In inter_pod_affinity_score.cpp.
PluginFactory<NormalizedScorer> inter_pod_affinity_scorer;

}  // namespace berth::plugins
