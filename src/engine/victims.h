// Which pods would have to leave one node for a pod to fit there.
#pragma once

#include "engine/decision.h"
#include "engine/filtering.h"

namespace berth {

// Victims, the most important first; or, if there are none, what stands in the way.
struct Eviction {
  std::vector<Victim> victims;
  Rejection obstacle;
};

// A pod that has not started counts as starting last.
Time start_of(const Pod& pod);

// Takes away all pods of lower priority, then gives back as many as can stay: first those whose eviction
// would break a budget, and within each group the most important first. filtering must have been started on
// the pod.
Eviction choose_victims(const Cluster& cluster, Filtering& filtering, const PodInfo& pod, NodeId node);

// The obstacle on a node with no pod of lower priority.
Rejection no_victims();

}  // namespace berth
