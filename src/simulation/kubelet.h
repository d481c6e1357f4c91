// A new pod that names its node passes no scheduler. Only that node's kubelet judges it.
#pragma once

#include "engine/engine.h"
#include "simulation/room.h"

namespace berth::simulation {

// The engine's explanation, less the rules that a kubelet does not check, and with no preemption.
Explanation explain_to_kubelet(const Cluster& cluster, Engine& engine, const PodPtr& pod);

// Empty if the kubelet would run the pod.
std::string kubelet_objection(const Cluster& cluster, Engine& engine, const PodPtr& pod);

}  // namespace berth::simulation
