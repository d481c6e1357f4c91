// Tells the taints that say how a node is from those that say what it is for.
#pragma once

#include "api/core/taint.h"
#include "simulation/room.h"

namespace berth::simulation {

// Kubernetes and the autoscalers give these to a node that is starting, unwell, cordoned or on its way out.
inline bool is_passing_taint(const Taint& taint) {
  const std::string_view key = taint.key.view();
  return key.starts_with("node.kubernetes.io/") || key.starts_with("node.cloudprovider.kubernetes.io/") ||
         key.ends_with("ClusterAutoscaler") || key == "karpenter.sh/disrupted" ||
         key == "karpenter.sh/unregistered" || key.starts_with("readiness.k8s.io/") ||
         key.find("-taint.cluster-autoscaler.kubernetes.io/") != std::string_view::npos ||
         key == "cloud.google.com/impending-node-termination" || key == "NodeWithImpairedVolumes";
}

}  // namespace berth::simulation
