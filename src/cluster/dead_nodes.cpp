#include "cluster/dead_nodes.h"

namespace berth::cluster {

bool is_dead(const Cluster& cluster, const Symbol& node) {
  const NodeId id = cluster.nodes().find(node);
  return id != kNoNode && cluster.nodes()[id].conditions->get("Ready") == "Unknown";
}

bool outlasts_deletion(const Cluster& cluster, const Pod& pod) {
  const NodeId id = cluster.nodes().find(pod.node_name);
  if (id == kNoNode) return false;
  const Node& node = cluster.nodes()[id];
  // The garbage collector deletes by force what terminates on a node with this taint.
  const auto is_out_of_service = [](const Taint& taint) {
    return taint.key == "node.kubernetes.io/out-of-service";
  };
  if (std::ranges::any_of(node.taints, is_out_of_service)) return false;
  // A kubelet that is not ready may still end pods, so it takes one that it has not ended to tell.
  if (pod.meta.terminating && node.conditions->get("Ready") == "False") return true;
  return is_dead(cluster, pod.node_name) && (pod.meta.terminating || pod.has_grace_period);
}

}  // namespace berth::cluster
