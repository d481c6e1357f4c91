// Topology spread that a rollout loses. The scheduler counts old pods with the new, and the controller then
// deletes old ones with no regard to the spread; nothing moves a pod afterwards.
#pragma once

#include "analysis/check/check.h"

namespace berth::analysis {

// Plays the apply again, under a few seeds, if it updates a workload that has such constraints. The cluster
// is as it is before the apply, and ends so. checked has the verdicts.
void warn_of_lost_spreads(const Setup& setup, std::span<const Manifest> manifests, Checked& checked);

}  // namespace berth::analysis
