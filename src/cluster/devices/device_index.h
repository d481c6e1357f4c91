// Which devices each node reaches, and who holds them. A device is held for as long as a claim's status names
// it, an assumed pod has chosen it, or a write that names it may still take effect.
#pragma once

#include <any>
#include <map>

#include "base/change_log.h"
#include "base/function_ref.h"
#include "cluster/devices/node_devices.h"
#include "cluster/multi_map.h"
#include "cluster/node_table.h"
#include "cluster/object_store.h"
#include "cluster/pod_table.h"

namespace berth::cluster {

class DeviceIndex {
 public:
  using Changes = ChangeLog<NodeId, 4096>;
  // Gets null for a pod that is on no node.
  using PodTest = FunctionRef<bool(const PodInfo*)>;

  DeviceIndex(const NodeTable& nodes, const ObjectStore& objects, const PodTable& pods)
      : nodes_(nodes), objects_(objects), pods_(pods) {}

  // The node must be present. Valid until the cluster changes.
  const NodeDevices& of(NodeId node) const;
  // The nodes whose devices, or their holders, changed. A device that many nodes reach ends the log.
  const Changes& changes() const { return changes_; }
  // In all slices.
  size_t published() const { return published_; }
  // Rises when a device, or a share of one, is given up.
  uint64_t releases() const { return releases_; }

  // The stored allocation, or else the one that a pod is assumed with. Null if there is neither.
  AllocationPtr allocation_of(const ResourceClaim& claim) const;
  std::span<const PodInfo* const> assumed_users(const ObjectKey& claim) const { return assumed_.at(claim); }
  // Whether pods use the claim, nothing else does, and they all pass the test.
  bool is_used_only_by(const ObjectKey& claim, PodTest test) const;
  // The class whose devices stand in for an extended resource, or null.
  const DeviceClass* class_serving(const Symbol& resource) const;
  // Each device that is held, once for each claim that holds it.
  void for_each_held(FunctionRef<void(const ObjectKey& claim, const DeviceId&)> visit) const;
  // What plugins work out from devices is costly, so all engines of a cluster keep it here.
  std::any& plugin_cache() const { return plugin_cache_; }

  // sign is 1 for what has come, and -1 for what goes. Each must live until it has gone.
  void count(const PodInfo& pod, int sign);
  void count(const ObjectKey& claim, const Allocation& allocation, int sign);
  // Either may be null.
  void replace(const Object* before, const Object* after);
  void node_changed(NodeId node);

 private:
  using PoolKey = std::pair<Symbol, Symbol>;  // driver and pool

  void count_slice(const ResourceSlice& slice, int sign);
  DevicePool& pool(const PoolKey& key);
  void drop_if_unused(const PoolKey& key, DevicePool& pool);
  // With stale_devices, the nodes' devices are gathered anew.
  void pool_changed(const DevicePool& pool, bool stale_devices);

  const NodeTable& nodes_;
  const ObjectStore& objects_;
  const PodTable& pods_;
  Map<PoolKey, std::unique_ptr<DevicePool>> pools_;
  MultiMap<Symbol, PoolKey> local_pools_;  // by node, once for each slice
  std::map<PoolKey, int> network_pools_;   // with the number of their slices that name no one node
  MultiMap<ObjectKey, const PodInfo*> assumed_;
  size_t published_ = 0;
  uint64_t releases_ = 0;
  Changes changes_;

  mutable std::vector<std::unique_ptr<NodeDevices>> by_node_;  // null until it is asked for
  mutable Map<Symbol, const DeviceClass*> serving_;
  mutable uint64_t serving_version_ = 0;
  mutable std::any plugin_cache_;
};

}  // namespace berth::cluster
