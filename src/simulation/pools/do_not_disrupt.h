// The annotation by which a pod or a node keeps Karpenter from taking the node away.
#pragma once

#include "api/core/pod.h"
#include "base/time.h"
#include "simulation/room.h"

namespace berth::simulation {

constexpr std::string_view kDoNotDisrupt = "karpenter.sh/do-not-disrupt";

// The value is "true", or for how long after its start.
inline bool asks_not_to_be_disrupted(const Pod& pod, Time now) {
  const Symbol value = pod.meta.annotations->get(kDoNotDisrupt);
  const std::optional<Duration> period = parse_duration(value.view());
  return value == "true" || (period && *period > Duration() &&
                             (!pod.status.start_time || now - *pod.status.start_time < *period));
}

}  // namespace berth::simulation
