// What a manifest may say, but probably does not mean.
#pragma once

#include "analysis/room.h"
#include "cluster/cluster.h"
#include "load/applied.h"

namespace berth::analysis {

// The manifest must make pods, and have its document. The cluster is as it is before the apply.
std::vector<Warning> mistakes_in(const Cluster& cluster, const Manifest& manifest);

}  // namespace berth::analysis
