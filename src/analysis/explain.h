// Judges pods one by one, each alone against the same cluster.
#pragma once

#include "analysis/schedulers.h"

namespace berth {

struct ExplainedPod {
  PodPtr pod;
  Amounts requests;
  Symbol bound_to;  // where it runs now, if it does
  Explanation explanation;

  bool is_schedulable() const { return !explanation.decision.failure; }
};

struct Explanations {
  std::vector<ExplainedPod> pods;
  std::vector<NotJudged> not_judged;
};

// A pod that is bound is judged as if it were not there yet. The cluster ends as it began.
Explanations explain(Cluster& cluster, Schedulers& schedulers, std::span<const PodPtr> pods);

// Nodes that fail for the same reasons.
struct NodeGroup {
  std::vector<const NodeVerdict*> nodes;  // the nearest miss first
};

// The nodes that the pod does not fit, the nearest misses first.
std::vector<NodeGroup> group_misses(const Explanation& explanation);
// The nodes that it fits: the winner, then by falling total.
std::vector<const NodeVerdict*> rank_feasible(const Explanation& explanation);

}  // namespace berth
