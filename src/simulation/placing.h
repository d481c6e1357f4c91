// The scheduler's and the kubelets' side of an apply.
#pragma once

#include "simulation/schedulers.h"
#include "simulation/simulated_api_server.h"

namespace berth::simulation {

// Gives a node to each untried pod that fits one, also to the replacements of the pods that they evict.
// Returns about how many decisions that cost, and 0 if there was no pod to try.
int64_t schedule_waiting(SimulatedApiServer& api_server, Schedulers& schedulers);
// The same, and then starts the pods that can start.
int64_t place_waiting(SimulatedApiServer& api_server, Schedulers& schedulers);

}  // namespace berth::simulation
