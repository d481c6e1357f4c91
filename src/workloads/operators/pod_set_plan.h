// What a row makes of a custom resource, before the cluster is looked at: for each pod set, the whole
// document of the built-in workload that it behaves like.
#pragma once

#include "api/workloads/workload.h"
#include "base/error.h"
#include "workloads/operators/traced.h"

namespace berth::workloads {

// Past either, a resource is not judged.
constexpr size_t kMostPodSets = 2000;
constexpr int64_t kMostRowSteps = 5'000'000;

struct CustomResource {
  ObjectPtr object;
  Value row;
  DocumentPtr document;  // merged with its stored self
  DocumentPtr related;   // of related_object(); null if the input lacks it
};

struct PodSetPlan {
  std::string name;
  Traced fields;  // as the row gives them
  Traced tree;    // the workload
  DocumentPtr document;
  WorkloadPtr workload;          // its template's digest is that of the row's `revision`
  std::optional<Error> problem;  // in decoding it
};

struct ResourcePlan {
  std::vector<PodSetPlan> sets;
  std::vector<std::string> leaves_out;
  std::vector<std::string> not_judged;
  std::vector<std::string> not_judged_in_update;  // only if pods are replaced
};

ResourcePlan plan_resource(const CustomResource& resource, int64_t most_steps = kMostRowSteps);

// Whether another resource controls it, as a RayJob does its RayCluster, and would undo a change to it.
bool is_made_by_operator(const CustomResource& resource);

// The other object that the row reads or scales, with nothing but its identity. Null if there is none.
ObjectPtr related_object(const CustomResource& resource);
// For an autoscaler: the count to which it raises that object at once.
int32_t least_related_replicas(const CustomResource& resource);

// What a snapshot keeps of a set, as JSON, given the JSON of its workload cut down; and the way back.
std::string saved_pod_set(const PodSetPlan& plan, std::string_view cut_workload);
ResourcePlan plan_of_saved(const Object& resource, Value sets);

// One of its pods, with no name. Volumes that the operator adds are there, if empty.
DocumentPtr sample_pod_document(const PodSetPlan& plan);

}  // namespace berth::workloads
