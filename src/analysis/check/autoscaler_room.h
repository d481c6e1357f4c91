// Whether the workloads of an apply could grow as far as their HorizontalPodAutoscalers may take them.
#pragma once

#include "analysis/check/check.h"

namespace berth::analysis {

// The greatest minReplicas of its autoscalers, by the subject of each workload of the cluster that has any.
Map<std::string, int32_t> least_replicas(const Cluster& cluster);

// For each autoscaler that is applied, or whose target is. Each is tried alone, on the cluster as the
// simulation has left it, and that is how it ends. checked has the verdicts.
void warn_of_autoscalers(const Setup& setup, std::span<const Manifest> manifests, ApplySimulation& simulated,
                         Checked& checked);

}  // namespace berth::analysis
