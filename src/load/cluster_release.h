// Which release's rules an offline command follows.
#pragma once

#include "load/room.h"
#include "simulation/cluster_snapshot.h"

namespace berth::load {

// For a cluster that has been read. If nothing else has told the release, it is the newest kubelet's. A gate
// that stored pods show to be on counts as given.
Features features_of(const ClusterSnapshot& snapshot, ClusterRelease release,
                     std::span<const GateSetting> gates);

}  // namespace berth::load
