// A few bytes of a manifest or a flag can ask for more pods than any cluster has. docs/limits.md lists these
// limits.
#pragma once

#include <span>

#include "analysis/what_if/scenario.h"

namespace berth::analysis {

// Of the pods that one command makes from templates or copies, and of their claims.
constexpr int64_t kMostMadeObjects = 500'000;

// The limits on each manifest, and on all the pods and claims that they and the new nodes bring. An error
// names the first that goes past one. The cluster is left as it was.
Result<> check_apply_limits(ClusterSnapshot& snapshot, std::span<const Manifest> manifests,
                            std::span<const NodeOrder> orders = {});

}  // namespace berth::analysis
