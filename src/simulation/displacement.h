// What becomes of a pod that must leave its node. For the cluster's thread.
#pragma once

#include "simulation/room.h"
#include "workloads/ownership.h"

namespace berth::simulation {

// Who makes another pod, and where.
enum class ReplacementPolicy : uint8_t {
  AnyNode,          // its controller, wherever the scheduler then puts it
  SameNode,         // a DaemonSet
  Kubelet,          // it mirrors a static pod, which goes on running whatever happens to the mirror
  Never,            // it has no controller
  AlreadyReplaced,  // it was being deleted
};

ReplacementPolicy replacement_policy(const Pod& pod);
bool is_mirror(const Pod& pod);
// A DaemonSet's or a mirror pod, which never runs on another node.
bool is_node_bound(const Pod& pod);

// By namespace and name.
std::vector<PodPtr> pods_on(const Cluster& cluster, std::span<const NodeId> nodes);

// The same pod, before it was placed.
std::shared_ptr<Pod> unplaced(const Pod& pod);
// The same, as its controller would make it again: a DaemonSet, or a template that names a node, sends it
// there.
std::shared_ptr<Pod> successor_copy(const Cluster& cluster, const Pod& pod);

}  // namespace berth::simulation
