// Which pods would have to leave one node for a pod to fit there.
#pragma once

#include "engine/decision.h"
#include "engine/filtering.h"

namespace berth::engine {

// With no victims, the obstacle says what stands in the way.
struct Eviction {
  Candidate candidate;
  Rejection obstacle;
};

// A pod that has not started counts as starting last.
Time start_of(const Pod& pod);

bool more_important(const Pod& a, const Pod& b);

// Takes away all pods of lower priority, then gives back as many as can stay: first those whose eviction
// would break a budget, and within each group the most important first. filtering must have been started on
// the pod.
Eviction choose_victims(const Cluster& cluster, Filtering& filtering, const PodInfo& pod, NodeId node);

// The obstacle on a node with no pod of lower priority.
Rejection no_victims();

}  // namespace berth::engine
