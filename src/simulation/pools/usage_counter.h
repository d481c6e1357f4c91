// Follows each pool's usage as nodes come and go. For the cluster's thread.
#pragma once

#include "simulation/pools/node_pools.h"

namespace berth::simulation {

class UsageCounter {
 public:
  UsageCounter(const Cluster& cluster, const NodePools& pools) : cluster_(cluster), pools_(pools) {}

  // As pool_usage(), but it reads only the nodes that have changed since the last call.
  const std::map<Symbol, PoolUsage>& count();

 private:
  const Cluster& cluster_;
  const NodePools& pools_;
  std::vector<NodePtr> counted_;  // by index
  std::map<Symbol, PoolUsage> usage_;
};

}  // namespace berth::simulation
