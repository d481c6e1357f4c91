// What a fix asks of the nodes: more of them, or a place on those that are set aside for other work.
#pragma once

#include "analysis/fixes/fixes.h"
#include "simulation/workload_outcome.h"

namespace berth::analysis {

// For a workload that passes once the pool has added those of the nodes that are its own. Nothing if none is.
// The cluster is as it is before the apply.
std::optional<Fix> pool_fix(const ClusterSnapshot& snapshot, const NodePool& pool,
                            std::span<const AddedNode> added);

// Adds to the summary the new nodes that the fixed workload needs, and what it takes from GPU, control-plane
// and tainted nodes on which it had no claim before. The object is the workload or Pod without the fix.
void note_node_costs(Fix& fix, const Cluster& cluster, const Object& unfixed, const WorkloadOutcome& outcome,
                     std::span<const AddedNode> added);

}  // namespace berth::analysis
