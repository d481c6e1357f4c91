// How near each node comes to fitting a pod, and which nodes fail alike, without the words for it.
#pragma once

#include "cluster/node_set.h"
#include "engine/reason.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::engine {

struct Detail;

// The sum of one node's reasons.
struct Miss {
  uint64_t likeness = 0;  // the same for nodes that fail for the same reasons
  double distance = 0;

  // For one reason.
  static Miss of(const Reason& reason, const Detail& detail);
  void add(const Miss& more) {
    likeness = mix(likeness, more.likeness);
    distance += more.distance;
  }
};

// Nodes that fail alike.
struct MissGroup {
  std::vector<NodeId> nearest;  // the nearest first, and then by name
  int nodes = 0;
};

// The groups with the nearest misses come first. misses goes by node.
std::vector<MissGroup> nearest_groups(const Cluster& cluster, const NodeSet& nodes,
                                      std::span<const Miss> misses, size_t most_in_each);

}  // namespace berth::engine
