// The cluster's pools, from its nodes' labels, its autoscalers' objects and the settings. Each overrules the
// one before.
#pragma once

#include "load/pools/pool_objects.h"
#include "simulation/pools/node_pools.h"

namespace berth::load {

Result<NodePools> load_pools(const Cluster& cluster, const PoolObjects& objects,
                             std::span<const NodePool> settings);

}  // namespace berth::load
