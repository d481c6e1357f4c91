// The nodes where some claims could be allocated, and how well each would pack them. It is kept for each
// shape of claims, and a node is searched again only after its devices changed. For the cluster's thread.
#pragma once

#include <map>

#include "plugins/devices/allocator.h"

namespace berth::plugins {

// Less is better, and each field outranks the next.
struct PackingRank {
  size_t passed_over = 0;    // subrequests before the chosen ones
  int64_t size = 0;          // of the chosen devices
  bool breaks_node = false;  // none of the node's own devices of those drivers was in use
  size_t left_free = 0;      // of those devices

  bool is_as_good_but_for_room(const PackingRank& other) const {
    return passed_over == other.passed_over && size == other.size && breaks_node == other.breaks_node;
  }
  auto operator<=>(const PackingRank&) const = default;
};

// Invariant: each known node is in one of fitting, failing and neither, as a search would now find; and each
// fitting node is in the set of its rank, and in no other.
class AllocatableNodes {
 public:
  AllocatableNodes(const Cluster& cluster, DeviceNeeds needs, Allocator::Order order)
      : cluster_(&cluster), needs_(std::move(needs)), order_(order) {}

  // Each may throw OutOfSteps, and keeps what it has found so far. The nodes must be present.
  void search(const NodeSet& nodes, Allocator& allocator, FreeDevices& free);
  Allocator::Outcome search(NodeId node, Allocator& allocator, FreeDevices& free);

  const DeviceNeeds& needs() const { return needs_; }
  // These three are right for the nodes that were last searched.
  const NodeSet& fitting() const { return fitting_; }
  const NodeSet& failing() const { return failing_; }
  const std::map<PackingRank, NodeSet>& by_rank() const { return by_rank_; }

 private:
  void forget_changed();
  void forget(NodeId node);
  void learn(NodeId node, Allocator& allocator, FreeDevices& free);

  const Cluster* cluster_;
  DeviceNeeds needs_;
  Allocator::Order order_;
  uint64_t version_ = DeviceIndex::Changes::kNever;
  NodeSet known_;
  NodeSet fitting_;
  NodeSet failing_;
  NodeSet scratch_;
  std::map<PackingRank, NodeSet> by_rank_;
  std::vector<NodeSet*> rank_of_;  // of a fitting node
};

// What the device plugins of all engines of one cluster share.
class DeviceSearch {
 public:
  explicit DeviceSearch(const Cluster& cluster) : cluster_(cluster), selectors_(cluster.work()) {}
  static DeviceSearch& of(const Cluster& cluster);

  // Each class must exist. Other features, as after an upgrade, void all that it gave earlier.
  std::shared_ptr<AllocatableNodes> nodes_for(const DeviceClaims& claims, const Features& features,
                                              Allocator::Order order);
  // Call it for each pod, before nodes_for(): what that gave earlier may be void afterwards.
  void drop_stale();

 private:
  static constexpr size_t kMostShapes = 256;
  using Shapes = Cache<DeviceClaims, AllocatableNodes>;

  const Cluster& cluster_;
  Features features_;
  uint64_t feature_changes_ = 0;
  DeviceSelectors selectors_;
  Shapes as_published_{kMostShapes};
  Shapes smallest_first_{kMostShapes};
};

}  // namespace berth::plugins
