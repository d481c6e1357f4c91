// Decides where one pod goes under one profile. It reads the cluster and never changes it, and knows no
// clock. For the cluster's thread. The cluster must outlive it.
#pragma once

#include "base/random.h"
#include "engine/explanation.h"

namespace berth {

class Engine {
 public:
  // The seed breaks ties.
  Engine(const Cluster& cluster, const Profile& profile, uint64_t seed);

  // Whether scheduling gates keep the pod from being tried.
  bool is_gated(const Pod& pod) const { return honours_gates_ && !pod.spec->scheduling_gates.empty(); }

  // The best of all nodes, or why there is none and what preemption could do. The pod must not be in the
  // cluster. Its status.nominatedNodeName is tried first.
  Decision decide(const PodPtr& pod);
  // The same, with nothing cut short.
  Explanation explain(const PodPtr& pod);

  // The two steps of decide(), for a caller that has more to ask in between. Each is valid until the next
  // call.
  const NodeSet& feasible(const PodPtr& pod);
  // Among some of the nodes that feasible() has just given.
  const NodeSet& best(const NodeSet& nodes) { return scoring_.best(pod_, nodes); }

 private:
  Rejection start(const PodPtr& pod);
  NodeId usable_nomination();
  Failure diagnose(const Rejection& refusal);

  const Cluster& cluster_;
  bool honours_gates_;
  bool preempts_;
  Filtering filtering_;
  Scoring scoring_;
  Random random_;
  PodInfo pod_;
  NodeSet no_nodes_;
};

}  // namespace berth
