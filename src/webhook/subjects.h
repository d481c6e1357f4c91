// The workloads that a reviewed object stands for: itself, or those of an OpenShift Template.
#pragma once

#include "admission/refusal.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"
#include "webhook/room.h"

namespace berth::webhook {

struct ReviewedWorkload {
  Manifest manifest;  // with its document
  // For a workload of a Template, the pod's spec before its parameters were put in. Otherwise Null.
  Value parameterized_spec;
  // Whether the Template decides its own namespace, or brings rules of its own.
  bool rules_unknown = false;

  const WorkloadResource& workload() const { return static_cast<const WorkloadResource&>(*manifest.object); }
  bool is_from_template() const { return !parameterized_spec.is_null(); }
  // Whether the refusal would stand whatever parameters the Template is given.
  bool is_bound_to(const Refusal& refusal) const;
};

// Nothing for another kind, or for what berth cannot read. The results are valid as long as the tree is.
std::vector<ReviewedWorkload> workloads_in(Value object, std::string_view ns);

// The pod sets of a custom resource that has a row, beside its present pods. old is the version that it
// replaces, or Null. Nothing if it is very large, or if another resource controls it.
std::vector<ReviewedWorkload> pod_sets_in(const ClusterSnapshot& snapshot, const OperatorKinds& kinds,
                                          Value object, Value old, std::string_view ns);

}  // namespace berth::webhook
