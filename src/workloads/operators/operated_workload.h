// A pod set's plan and its present pods, to the workload that a controller plays.
#pragma once

#include "api/workloads/operated_set.h"
#include "workloads/operators/present_pods.h"

namespace berth::workloads {

struct OperatedWorkload {
  WorkloadPtr workload;
  // Whether it would make new pods beside the running ones if its template had changed, and the input does
  // not show whether it has.
  bool may_surge = false;
};

// One for each of the plan's sets, and present has one for each too.
std::vector<OperatedWorkload> operated_workloads(const ObjectPtr& resource, const ResourcePlan& plan,
                                                 std::span<const PresentSet> present);

}  // namespace berth::workloads
