// Disruption budgets that would allow no eviction after an apply, even with all their pods ready.
#pragma once

#include "analysis/check/check.h"

namespace berth::analysis {

// For each budget that is applied, or that covers an applied workload. The cluster is as the simulation has
// left it.
void warn_of_tight_budgets(const ClusterSnapshot& snapshot, std::span<const Manifest> manifests,
                           const ApplySimulation& simulated, Checked& checked);

}  // namespace berth::analysis
