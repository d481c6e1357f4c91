// The pods that the resource scorers hardly see, which PodDensity spreads and an audit reports.
#pragma once

#include "cluster/pod_info.h"
#include "plugins/room.h"

namespace berth::plugins {

// Whether it requests no cpu or no memory. A RuntimeClass's overhead is no request of the pod's.
inline bool lacks_requests(const PodInfo& pod) {
  const auto requests = [&pod](const Symbol& name) {
    const Quantity* overhead = pod.spec().overhead.find(name);
    return amount_of(pod.demand->requested, name) >
           (overhead != nullptr ? resource::amount(name, *overhead) : 0);
  };
  return !requests(resource::cpu()) || !requests(resource::memory());
}

}  // namespace berth::plugins
