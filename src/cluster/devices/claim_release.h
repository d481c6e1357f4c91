// What the ResourceClaim controller does with the devices that no pod uses any more.
#pragma once

#include "cluster/cluster.h"

namespace berth::cluster {

// For a pod that has left its node.
void release_resource_claims(Cluster& cluster, const Pod& pod);
void deallocate(Cluster& cluster, const ResourceClaim& claim);

}  // namespace berth::cluster
