// What a pod asks of its node, added up from its containers.
#pragma once

#include "api/core/pod.h"
#include "api/features.h"
#include "base/function_ref.h"

namespace berth::api {

// The peak over the pod's life: containers and sidecars together, or an init container with the sidecars
// before it.
ResourceList aggregate(const PodSpec& spec, FunctionRef<ResourceList(const Container&)> amounts);

struct RequestRules {
  // What the features count of a pod with this status.
  static RequestRules of(const PodStatus& status, const Features& features);

  // If given, a container that is being resized counts the larger of what it wants and what it has.
  const PodStatus* status = nullptr;
  bool pod_level = true;
  // If given, what a container counts for a resource that it does not name.
  const ResourceList* missing = nullptr;
  // Whether the status counts for pod-level requests too.
  bool pod_level_status = false;
  // Whether what is wanted, allocated and in force are each added up before they are compared.
  bool compares_totals = false;
};

// With the pod's overhead.
ResourceList pod_requests(const PodSpec& spec, const RequestRules& rules = {});

// Of the containers that have one. The overhead joins only the limits that are set.
ResourceList pod_limits(const PodSpec& spec);

enum class QosClass : uint8_t { BestEffort, Burstable, Guaranteed };
QosClass qos_class(const PodSpec& spec);

// What scoring counts for a container without a cpu or memory request: 100m and 200Mi.
const ResourceList& nominal_requests();

}  // namespace berth::api
