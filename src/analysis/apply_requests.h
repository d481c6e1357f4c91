// The objects that an apply sends to the API server, other than pods, and what may refuse them unseen.
#pragma once

#include "analysis/applied.h"
#include "analysis/scene.h"

namespace berth {

// For an object of a kind that berth does not decode, and so cannot find in the cluster.
ObjectRequest request_for(const InputObject& input, std::string_view default_namespace);

// The applied objects, and those that their controllers create: ReplicaSets, Jobs, revisions and claims. The
// cluster is as it is before the apply.
std::vector<ObjectRequest> requests_of(const Scene& scene, const Applied& applied);

// Adds the webhooks and policies that would see any of them.
void note_hooks(std::vector<NotJudged>& all, const Cluster& cluster, std::span<const ObjectRequest> requests);

}  // namespace berth
