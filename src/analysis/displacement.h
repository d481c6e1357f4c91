// What becomes of a pod that must leave its node. For the cluster's thread.
#pragma once

#include "analysis/ownership.h"

namespace berth {

enum class Sequel : uint8_t {
  Replaced,   // its controller makes another
  NodeBound,  // a DaemonSet's or a mirror pod, which belongs to its node
  Bare,       // nothing makes another
  Leaving,    // it was being deleted, and any replacement exists already
};

Sequel sequel_of(const Pod& pod);
bool is_mirror(const Pod& pod);

// By namespace and name.
std::vector<PodPtr> pods_on(const Cluster& cluster, std::span<const NodeId> nodes);

// The same pod, before it was placed.
std::shared_ptr<Pod> unplaced(const Pod& pod);
// The same, as its controller would make it again: a template that names a node sends it there.
std::shared_ptr<Pod> successor_copy(const Cluster& cluster, const Pod& pod);

// A pod's ephemeral volumes end with it. This makes their claims new again, for a successor of the same name.
void renew_ephemeral_claims(Cluster& cluster, const Pod& pod);

}  // namespace berth
