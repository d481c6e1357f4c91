// How many volumes each CSI driver has on each node, and may have. A node is counted again only when it is
// asked about after something that it depends on has changed.
#pragma once

#include "api/storage/csi_migration.h"
#include "cluster/node_table.h"
#include "cluster/object_store.h"
#include "cluster/volumes/volume_users.h"

namespace berth::cluster {

struct CsiVolume {
  CsiDriverName driver;
  // With no namespace, the driver's handle. With one, a claim that has no volume yet.
  ObjectKey id;

  bool operator==(const CsiVolume&) const = default;
};

class AttachedVolumes {
 public:
  struct Slots {
    int used = 0;
    int limit = std::numeric_limits<int>::max();
  };

  AttachedVolumes(const NodeTable& nodes, const ObjectStore& objects, const VolumeUsers& users)
      : nodes_(nodes), objects_(objects), users_(users) {}

  // Each once. A claim that does not exist counts for nothing.
  std::vector<CsiVolume> volumes_of(const Pod& pod) const;
  bool counts_on(const CsiVolume& volume, NodeId node) const;

  // These are valid until the cluster changes, and know only present nodes that have a limit for the driver.
  // By node; later nodes are left out, and have no limit.
  std::span<const Slots> slots(const Symbol& driver) const;
  // These two are quicker. Whether any node has or had a limit for it; and the nodes that have fewer than so
  // many free, and maybe others.
  bool is_limited(const Symbol& driver) const { return refreshed_where_short().slots.contains(driver); }
  const NodeSet& maybe_short(const Symbol& driver, size_t volumes) const;
  // How many pods use each volume, and how many VolumeAttachments name it.
  const CountsByNode<CsiVolume>& mounts() const { return refreshed().mounts; }
  const CountsByNode<CsiVolume>& attachments() const { return refreshed().attachments; }

  void count_attachments(bool counted);
  void node_changed(NodeId node);
  // sign is 1 for a pod that has come, and -1 for one that goes.
  void count(const PodInfo& pod, int sign);
  void claim_changed(const ObjectKey& claim);
  // sign is 1 for an object that has come, and -1 for one that goes.
  void count(const Object& object, int sign);

 private:
  struct Counted {
    Dictionary<int32_t> limits;
    std::vector<CsiVolume> mounts;
    std::vector<CsiVolume> attachments;
  };

  struct Tables {
    NodeSet stale;
    bool any_stale = false;
    // Pods have come or gone there, too few for it to be nearly full.
    NodeSet deferred;
    bool any_deferred = false;
    std::vector<int> spare;  // the volumes that may come before that is so
    std::vector<Counted> by_node;
    Map<Symbol, std::vector<Slots>> slots;
    Map<Symbol, NodeSet> nearly_full;
    CountsByNode<CsiVolume> mounts;
    CountsByNode<CsiVolume> attachments;
  };

  CsiVolume volume_of(const ObjectKey& claim_key) const;
  void volume_changed(const Symbol& volume);
  const Tables& refreshed() const;
  const Tables& refreshed_where_short() const;
  Counted survey(NodeId node) const;
  void tally(NodeId node, int sign) const;

  const NodeTable& nodes_;
  const ObjectStore& objects_;
  const VolumeUsers& users_;
  MultiMap<Symbol, ObjectKey> claims_by_volume_;
  MultiMap<Symbol, const VolumeAttachment*> attachments_by_volume_;
  MultiMap<Symbol, const VolumeAttachment*> attachments_by_node_;
  bool counts_attachments_ = true;
  mutable Tables tables_;
};

}  // namespace berth::cluster
