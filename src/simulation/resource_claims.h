// What the ResourceClaim controller does: it makes a pod's claims from their templates, and frees the devices
// that no pod uses any more.
#pragma once

#include "admission/refusal.h"
#include "cluster/devices/claim_release.h"
#include "simulation/room.h"

namespace berth::simulation {

// Makes those that the waiting pod lacks, and charges them to its quotas. The pod waits for one that is
// refused.
std::optional<Refusal> create_resource_claims(Cluster& cluster, const Pod& pod);

// Releases the claims of a pod that is gone. Its own go with it. If it is to have a successor of the same
// name, those whose template the cluster lacks are kept for that.
void delete_resource_claims(Cluster& cluster, const Pod& pod, bool has_successor);

}  // namespace berth::simulation
