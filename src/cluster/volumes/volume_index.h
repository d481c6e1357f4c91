// All that the volume plugins look up, kept in step with the cluster's pods, nodes and storage objects.
#pragma once

#include "cluster/node_counts.h"
#include "cluster/volumes/attached_volumes.h"
#include "cluster/volumes/free_volumes.h"
#include "cluster/volumes/storage_capacity.h"
#include "cluster/volumes/unbound_storage.h"

namespace berth::cluster {

class VolumeIndex {
 public:
  VolumeIndex(const NodeTable& nodes, const NodeIndex& index, const ObjectStore& objects);

  const VolumeUsers& users() const { return users_; }
  const AttachedVolumes& attached() const { return attached_; }
  const FreeVolumes& free() const { return free_; }
  const StorageCapacity& capacity() const { return capacity_; }
  const UnboundStorage& unbound() const { return unbound_; }
  // The pods that have a volume. No other bears on any of the above.
  NodeCountsPtr pods() const { return pods_; }
  // Whatever uid their claimRef gives. In no particular order.
  std::span<const PersistentVolume* const> naming(const ObjectKey& claim) const {
    return by_claim_.at(claim);
  }
  // The volumes whose claimRef names the claim, and the one that an assumed pod chose for it.
  std::vector<const PersistentVolume*> set_aside_for(const PersistentVolumeClaim& claim) const;

  // sign is 1 for what has come, and -1 for what goes. An object must live until it has gone.
  void count(const PodInfo& pod, int sign);
  void count(const Object& object, int sign);
  void node_came_or_went(NodeId node) { attached_.node_changed(node); }
  void count_attachments(bool counted) { attached_.count_attachments(counted); }

 private:
  void update_free(const PersistentVolume& volume);

  const NodeTable& nodes_;
  const ObjectStore& objects_;
  std::shared_ptr<NodeCounts> pods_ = std::make_shared<NodeCounts>();
  VolumeUsers users_;
  AttachedVolumes attached_;
  FreeVolumes free_;
  StorageCapacity capacity_;
  UnboundStorage unbound_;
  MultiMap<ObjectKey, const PersistentVolume*> by_claim_;
};

}  // namespace berth::cluster
