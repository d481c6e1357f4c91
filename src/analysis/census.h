// Pods, requests and limits, added up. A pod counts once, from when it holds a node until it has finished.
#pragma once

#include "analysis/room.h"
#include "simulation/cluster_snapshot.h"

namespace berth::analysis {

// Of one node, one zone, one namespace or the whole cluster. A driver's devices count as the resource
// "DRIVER/devices": as allocatable where they are published, and as requested where a claim holds them.
struct Footprint {
  Symbol name;
  Symbol zone;  // of a node
  int64_t nodes = 0;
  int64_t pods = 0;
  int64_t without_requests = 0;  // among the pods: those that lack a cpu or a memory request
  int64_t pending = 0;           // not among the pods
  Amounts requested;             // with the resource "pods"
  Amounts limits;                // of the containers that have one
  Amounts allocatable;
  bool cordoned = false;
  Symbol group;  // of a node

  // Of the allocatable amount, which is 1 for all of it. 0 if there is none.
  double requested_share(const Symbol& resource) const;
  double limit_share(const Symbol& resource) const;
};

// Each list is by name.
struct Census {
  Footprint total;
  std::vector<Footprint> nodes;
  std::vector<Footprint> zones;  // the nodes that have no zone are under the empty name
  std::vector<Footprint> namespaces;
  // Pods whose node is not in the input. They count in their namespace and in the total.
  int64_t strays = 0;
  // By pool, or by group_label if that is given. None unless add_groups() found any.
  std::vector<Footprint> groups;
  Symbol group_label;

  // The first few extended resources and drivers' devices, GPUs first.
  std::vector<Symbol> accelerators() const;
  int64_t named_zones() const {
    return std::ssize(zones) - std::ranges::count(zones, Symbol(), &Footprint::name);
  }
};

// The cluster as it now is, so with the pods that are assumed. The waiting pods are counted as pending.
Census take_census(const Cluster& cluster, std::span<const PodPtr> waiting = {});
// The census must be of the snapshot's cluster as it now is.
void add_groups(Census& census, const ClusterSnapshot& snapshot);

}  // namespace berth::analysis
