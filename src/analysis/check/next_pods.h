// What the pods that an apply makes now do not show of those that the same template makes later.
#pragma once

#include "analysis/room.h"
#include "load/applied.h"
#include "simulation/apply_simulation.h"

namespace berth::analysis {

// Why no pod is made from a workload's new template: "it is paused".
std::string_view why_no_pod(const WorkloadResource& workload, const Progress& progress);

// For a manifest that passes. The cluster is as the apply leaves it.
std::vector<Warning> next_pod_warnings(const ClusterSnapshot& snapshot, Schedulers& schedulers,
                                       const Manifest& manifest, const Progress& progress);

}  // namespace berth::analysis
