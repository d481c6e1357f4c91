// What check says of gangs, and of jobs that wait for Kueue. For the cluster's thread.
#pragma once

#include "analysis/check/check.h"

namespace berth::analysis {

// Of a workload's pods, while the cluster is as the apply leaves it. Nothing if they are in none.
std::optional<CheckedGang> gang_in(const Cluster& cluster, const Manifest& manifest,
                                   const Progress& progress);

// The first member that does not fit, beside those that do. Empty if the gang waits for something else.
Explanation explain_gang_miss(Cluster& cluster, ApplySimulation& simulated, const GangKey& gang);

// Of fields that berth ignores, and of running gangs that the apply leaves below their minimum.
void warn_of_gangs(const Cluster& cluster, std::span<const Manifest> manifests,
                   const ApplySimulation& simulated, Checked& checked);

// The LocalQueue that a suspended job waits in. Empty for any other manifest.
Symbol kueue_queue_of(const Manifest& manifest);
// Plays each such job as Kueue would resume it, and says whether its pods would then fit.
void judge_kueue_jobs(const Setup& setup, std::span<const Manifest> manifests, ApplySimulation& simulated,
                      Checked& checked);

}  // namespace berth::analysis
