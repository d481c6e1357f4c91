// The objects that an apply sends to the API server, other than pods, and what may refuse them unseen.
#pragma once

#include "analysis/room.h"
#include "load/applied.h"
#include "simulation/cluster_snapshot.h"

namespace berth::analysis {

// The applied objects, and those that their controllers create: ReplicaSets, Jobs, revisions and claims. The
// cluster is as it is before the apply.
std::vector<AdmissionRequest> requests_of(const ClusterSnapshot& snapshot, const Applied& applied);

// Adds the webhooks and policies that would see any of them.
void note_hooks(std::vector<NotJudged>& all, const ClusterSnapshot& snapshot,
                std::span<const AdmissionRequest> requests);

}  // namespace berth::analysis
