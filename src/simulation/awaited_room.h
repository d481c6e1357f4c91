// Tells the Pending pods that a pod's leaving could help from those that it cannot, without a decision.
#pragma once

#include "cluster/node_counts.h"
#include "engine/decision.h"
#include "simulation/room.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::engine {
class Engine;
}  // namespace berth::engine

namespace berth::simulation {

// All that a Pending pod could gain from another's leaving.
struct AwaitedRoom {
  NodeSet nodes;
  Amounts needs;  // that nodes were short of
  bool awaits_storage = false;
  bool awaits_devices = false;
  uint64_t surroundings = 0;  // the rest of what its failure rests on
  // The pods whose ports, labels or volumes kept it off nodes, and their version then.
  std::vector<NodeCountsPtr> grounds;
  uint64_t grounds_version = 0;
};
using AwaitedRoomPtr = std::shared_ptr<const AwaitedRoom>;

// For the engine's last decision. Null if any pod that leaves may help.
AwaitedRoomPtr awaited_room(const Cluster& cluster, const Engine& engine, const PodPtr& pod,
                            const Failure& failure);

// The versions of what a failure may rest on, besides pods.
class Surroundings {
 public:
  explicit Surroundings(const Cluster& cluster);

  uint64_t of(const AwaitedRoom& awaited) const {
    return nodes_ + (awaited.awaits_storage ? storage_ : 0) + (awaited.awaits_devices ? devices_ : 0);
  }

 private:
  uint64_t nodes_;
  uint64_t storage_ = 0;
  uint64_t devices_;
};

// The cluster may not change while it lives.
class FreedRoom {
 public:
  // The nodes that pods have left.
  FreedRoom(const Cluster& cluster, std::vector<NodeId> nodes);

  bool may_help(const Pod& pod, const AwaitedRoomPtr& awaited);

 private:
  bool has_room(NodeId node, const Amount& need, int32_t priority) const;

  const Cluster& cluster_;
  std::vector<NodeId> nodes_;
  Surroundings surroundings_;
  // Replicas share one.
  const AwaitedRoom* last_ = nullptr;
  bool helps_last_ = false;
};

}  // namespace berth::simulation
