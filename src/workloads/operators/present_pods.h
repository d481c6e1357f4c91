// What the cluster already has of a custom resource's pod sets.
#pragma once

#include <set>

#include "cluster/cluster.h"
#include "workloads/operators/pod_set_plan.h"

namespace berth::workloads {

struct PresentPod {
  PodPtr pod;
  WorkloadPtr controller;  // null unless it is a built-in workload that the cluster has
};

struct PresentSet {
  std::vector<PresentPod> pods;  // by name, without those that have ended
  std::vector<PodPtr> succeeded;
  WorkloadPtr owner;                 // the StatefulSet or Job that the operator has made for it, or null
  std::optional<PodSetPlan> stored;  // of the stored resource
  std::set<int32_t> taken_ordinals;  // by the sets with which it shares its numbers
};

// One for each plan. A pod goes to one set at most. off_node are the pods that the cluster does not hold.
std::vector<PresentSet> find_present_pods(const Cluster& cluster, std::span<const PodPtr> off_node,
                                          const Object& resource, std::span<const PodSetPlan> plans);

// The labels of a row, as a selector.
Selector selector_of(const Traced& labels);

// Whether the pod has all that the user wrote of the template's size and placement. Admission may add more.
bool resembles(const Pod& pod, const PodSetPlan& plan);

}  // namespace berth::workloads
