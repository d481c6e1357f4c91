// DefaultPreemption: chooses the node where evicting pods of lower priority does the least harm.
#pragma once

#include "base/random.h"
#include "engine/advice.h"
#include "engine/filtering.h"

namespace berth {

// filtering must have been started on the pod. Every one of the nodes is tried; kube-scheduler tries a
// sample. advice may be null.
Preemption plan_preemption(const Cluster& cluster, Filtering& filtering, const PodInfo& pod,
                           const NodeSet& nodes, const Advice* advice, Random& random);

}  // namespace berth
