// Which pods would have to leave one node for a pod to fit there.
#pragma once

#include "engine/decision.h"
#include "engine/filtering.h"
#include "engine/gangs/gang_victims.h"

namespace berth::engine {

// With no victims, the obstacle says what stands in the way.
struct Eviction {
  Candidate candidate;
  Rejection obstacle;
};

// A pod that has not started counts as starting last.
Time start_of(const Pod& pod);

bool more_important(const Pod& a, const Pod& b);
// The most important first.
void sort_victims(std::vector<Victim>& victims);
// Spends each budget on them in order.
void name_broken_budgets(const ObjectStore& objects, std::span<Victim> victims);
// Whether pods that were preempted for one of this priority are still on the node.
bool has_leaving_victims(const Cluster& cluster, const Pod& pod, NodeId node);
// As if it had been evicted and had gone: its room and its devices are free, and its budgets spent.
void remove_victim(Cluster& cluster, const Pod& victim);

// Takes away all pods of lower priority, then gives back as many as can stay: first those whose eviction
// would break a budget, and within each group the most important first, with a gang's members ahead of their
// priority's other pods. filtering must have been started on the pod.
Eviction choose_victims(const Cluster& cluster, Filtering& filtering, VictimGangs& gangs, const PodInfo& pod,
                        NodeId node);

// The obstacle on a node with no pod of lower priority.
Rejection no_victims();

}  // namespace berth::engine
