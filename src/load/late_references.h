#pragma once

#include <span>

#include "admission/not_judged.h"
#include "load/room.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"

namespace berth::load {

// Pods that need an object which the release deletes, or which it creates only after a stage that waits for
// them. The manifests are in the order of the apply.
std::vector<NotJudged> late_references(std::span<const Manifest> manifests, const ClusterSnapshot& snapshot);

}  // namespace berth::load
