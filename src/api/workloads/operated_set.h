// A pod set of a custom resource is played as the built-in workload that it behaves like. This is what such a
// workload has besides. It is never stored, and reports name it by its resource.
#pragma once

#include "api/workloads/workload.h"
#include "base/map.h"

namespace berth::api {

struct OperatedSet {
  ObjectPtr resource;  // an OtherObject
  std::string name;    // among the resource's sets

  // Its new pods.
  OwnerReference owner;    // whose uid only they have
  WorkloadPtr controller;  // the owner, if that is a built-in workload
  std::string pod_name;    // before the number or the random part
  // If they are numbered: the first numbers, in rising order. Later ones follow by ordinal_step.
  std::vector<int32_t> ordinals;
  int32_t ordinal_step = 1;
  std::vector<Symbol> name_labels;     // each has the pod's name as its value
  std::vector<Symbol> ordinal_labels;  // and its number
  // By volume, for claims that are named after their pod, where a StatefulSet puts the volume's name first.
  Map<Symbol, std::string> claim_suffixes;
  std::vector<std::shared_ptr<const PersistentVolumeClaim>> shared_claims;  // that its template names

  // The cluster's pods that are its own, by name.
  Set<Symbol> current_pods;
  Set<Symbol> old_pods;
  std::optional<int32_t> replicas_before;  // nothing if it is new
  bool changes_template = false;

  // Rising percentages, the last 100. Old pods give way to so many new ones once all of those are available.
  std::vector<int32_t> steps;
  bool is_suspended = false;
  bool completes_first = false;  // later sets start only when its pods have ended
  bool is_spare = false;         // it wants no pods, and another set of its resource does
  // What the operator may add that berth does not know, and that is taken not to matter.
  std::vector<std::string> leaves_out;
};

// Null for any other object.
inline const OperatedSet* operated_set(const Object& object) {
  return is_workload(object.kind) ? static_cast<const WorkloadResource&>(object).operated.get() : nullptr;
}

}  // namespace berth::api
