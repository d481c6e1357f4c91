// For VolumeBinding: a pod's claims that wait for their first consumer, and how each would get a volume.
// The smallest claim chooses first, and takes the smallest free volume that suits it; one that finds none is
// provisioned. As in kube-scheduler, a claim seeks a volume anew for each time that the pod names it; it is
// given the first. Valid until the cluster changes.
#pragma once

#include "base/cache.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/room.h"

namespace berth::plugins {

class DelayedClaims {
 public:
  enum class Obstacle : uint8_t { None, SelectedOtherNode, NoProvisioner, OutsideTopologies, NoCapacity };

  struct Plan {
    Obstacle obstacle = Obstacle::None;
    // One for each claim, if there is no obstacle.
    std::vector<VolumeChoice> choices;
    // The entry of claims_ that met the obstacle.
    size_t stuck = 0;
  };

  struct Unserved {
    NodeSet for_capacity;
    NodeSet otherwise;
  };

  explicit DelayedClaims(const Cluster& cluster) : cluster_(cluster) {}

  void clear() { claims_.clear(); }
  void add(const PersistentVolumeClaim& claim, const StorageClass& storage, int mentions);
  bool empty() const { return claims_.empty(); }
  // Whether the claim, which must be one of them, is provisioned only where enough capacity is reported.
  bool needs_capacity(const ObjectKey& claim) const;
  // Whether any could get an existing volume, or needs capacity.
  bool has_measured_storage() const;

  // The same rule in two forms.
  Plan plan(NodeId node) const;
  Unserved unserved() const;
  // For a node whose plan has an obstacle.
  Detail detail(NodeId node) const;

 private:
  struct Claim {
    const PersistentVolumeClaim* object = nullptr;
    const StorageClass* storage = nullptr;
    // It has one of these three sources at most.
    Symbol selected_node;
    const PersistentVolume* set_aside = nullptr;
    const VolumeSites* sites = nullptr;
    bool needs_capacity = false;
    bool is_repeat = false;  // the entry before it is of the same claim
    std::span<const int64_t> capacity;

    int64_t capacity_on(NodeId node) const { return capacity.empty() ? 0 : capacity[node]; }
  };

  // All that matching reads of the claims of one class, in their order; with the number of its sites.
  using Demands = std::pair<uint64_t, std::vector<std::pair<StorageTerms, std::optional<Selector>>>>;
  // For each of those, the nodes on which a free volume serves it.
  struct Served {
    std::vector<NodeSet> nodes;
    uint64_t version = 0;
  };

  const Claim* selected_elsewhere(NodeId node) const;
  Obstacle provisioning_obstacle(const Claim& claim, NodeId node) const;
  // For each claim, the nodes on which an existing volume serves it.
  std::vector<NodeSet> served_statically() const;
  void serve_from(const VolumeSites& sites, std::vector<NodeSet>& served) const;

  const Cluster& cluster_;
  std::vector<Claim> claims_;
  mutable Cache<Demands, Served> served_;
};

}  // namespace berth::plugins
