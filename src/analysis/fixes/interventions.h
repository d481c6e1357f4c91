// The steps of a fix that are no patch: which may help, and how they are told.
#pragma once

#include "analysis/fixes/fixes.h"
#include "simulation/intervention.h"
#include "simulation/workload_outcome.h"

namespace berth::analysis {

// Adds those that would remove what stops a workload of that namespace. Returns whether any was new. The
// cluster is as it is before the apply.
bool add_interventions(std::vector<Intervention>& all, const Cluster& cluster, const Symbol& ns,
                       const WorkloadOutcome& outcome);

// The deletion of each of the workload's Pending pods that its controller would not replace for having
// another template than this one.
std::vector<Intervention> deletions_for(const ClusterSnapshot& snapshot, const Manifest& manifest);

// A fix that is only these steps. There must be some.
Fix fix_by(std::span<const Intervention> steps);
void add_steps(Fix& fix, std::span<const Intervention> steps);

}  // namespace berth::analysis
