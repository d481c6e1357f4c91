// Which of a pod's claims can be judged, where the input lacks some kinds of storage.
#pragma once

#include "cluster/cluster.h"

namespace berth::cluster {

// claims_of(), less those whose fate rests on an unknown object. The pod is placed as if it did not have
// those, and Cluster::unknown() is told what was needed.
std::vector<PodClaim> known_claims_of(const Cluster& cluster, const Pod& pod);

}  // namespace berth::cluster
