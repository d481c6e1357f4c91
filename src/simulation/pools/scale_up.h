// The autoscaler's side of an apply or a what-if.
#pragma once

#include "simulation/pools/autoscaler.h"
#include "simulation/simulated_api_server.h"

namespace berth::simulation {

// Call both once the scheduler has tried every waiting pod.
// Returns whether any node was added. The pods are then untried.
bool scale_up(SimulatedApiServer& api_server, Autoscaler& autoscaler);
// Gives each waiting pod the pools' verdict. Returns whether that made any Unjudged, for lack of a known
// type.
bool judge_by_pools(SimulatedApiServer& api_server, Autoscaler& autoscaler);

}  // namespace berth::simulation
