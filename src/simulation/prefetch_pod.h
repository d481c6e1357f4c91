// Asks the CPU for a pod's parts. Each step follows pointers that the one before asked for, so a loop over
// pods gives each step a pod that is nearer.
#pragma once

#include "api/core/pod.h"
#include "base/prefetch.h"
#include "simulation/room.h"

namespace berth::simulation {

inline void prefetch_parts(const Pod& pod) {
  pod.meta.name.prefetch();
  pod.meta.labels.prefetch();
  pod.spec.prefetch();
}

inline void prefetch_list(const Pod& pod) { pod.spec->containers.prefetch(); }

inline void prefetch_container(const Pod& pod) { prefetch(pod.spec->containers.begin()); }

inline void prefetch_requests(const Pod& pod) {
  if (!pod.spec->containers.empty())
    prefetch(std::to_address(pod.spec->containers[0].resources.requests.begin()));
}

}  // namespace berth::simulation
