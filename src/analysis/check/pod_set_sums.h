// A custom resource has one verdict, however many pod sets it has.
#pragma once

#include "analysis/check/check.h"

namespace berth::analysis {

// The workloads must be one for each manifest that makes pods. Afterwards each resource has one, which stands
// for its first set.
void sum_pod_sets(Checked& checked);

}  // namespace berth::analysis
