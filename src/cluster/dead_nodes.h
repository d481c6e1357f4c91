// Nodes whose kubelet has stopped answering. It starts no pod, and confirms the end of none.
#pragma once

#include "cluster/cluster.h"

namespace berth::cluster {

// Its Ready condition is Unknown. One that is False has a kubelet, and may only be starting.
bool is_dead(const Cluster& cluster, const Symbol& node);

// Whether the pod, once it is deleted, stays Terminating until someone steps in.
bool outlasts_deletion(const Cluster& cluster, const Pod& pod);

inline bool is_stuck_terminating(const Cluster& cluster, const Pod& pod) {
  return pod.meta.terminating && outlasts_deletion(cluster, pod);
}

}  // namespace berth::cluster
