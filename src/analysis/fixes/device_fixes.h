// Changes to a pod's ResourceClaims and their templates that let it have devices.
#pragma once

#include "analysis/fixes/fixes.h"

namespace berth::analysis {

// For the manifest of that index. Each changes one claim or template, of the apply or else of the cluster: it
// guards a selector with has(), lowers a count, or drops a selector or a constraint.
std::vector<Fix> device_fixes(const Cluster& cluster, std::span<const Manifest> manifests, size_t index,
                              FixBudget& budget, Proof passes);

}  // namespace berth::analysis
