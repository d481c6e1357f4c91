// Counts by division how many copies of one pod fit, where no copy bears on the others but by taking room.
// For the cluster's thread.
#pragma once

#include <map>

#include "analysis/room.h"
#include "cluster/cluster.h"
#include "engine/engine.h"

namespace berth::analysis {

// Whether each filter that bears on the pod judges a node by itself, and by the room and ports that its pods
// take.
class NodeByNodeTest {
 public:
  NodeByNodeTest(const Cluster& cluster, const Profile& profile);

  bool passes(const PodPtr& pod);

 private:
  const Cluster* cluster_;
  std::vector<std::unique_ptr<Filter>> others_;  // the filters that judge in some other way
};

// The copies that each node has room for, for such a pod. Nothing if it asks for a host port, or if nominated
// pods hold room.
std::optional<std::map<Symbol, int64_t>> divide_room(const Cluster& cluster, Engine& engine,
                                                     const PodPtr& pod);

// Takes from each node the room of that many copies, without placing them one by one.
void take_room(Cluster& cluster, const PodPtr& pod, const std::map<Symbol, int64_t>& copies);

// How many more copies the pod's quotas admit.
int64_t quota_room(const Cluster& cluster, const Pod& pod);

}  // namespace berth::analysis
