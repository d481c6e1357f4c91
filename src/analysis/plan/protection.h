// The nodes that a plan may not remove.
#pragma once

#include <string>

#include "analysis/what_if/eviction_api.h"

namespace berth::analysis {

// Why, by the node's name. It covers the rules by which Karpenter and cluster-autoscaler leave a node alone,
// and the pods that a drain would lose or could not evict. The cluster ends as it began.
Map<Symbol, std::string> protected_nodes(ClusterSnapshot& snapshot, Schedulers& schedulers,
                                         EvictionApi evictions);

}  // namespace berth::analysis
