// The PersistentVolumes that any claim may take, by class, by the nodes that reach them, and by size.
#pragma once

#include <set>

#include "api/storage/storage.h"
#include "base/change_log.h"
#include "cluster/node_index.h"

namespace berth::cluster {

// By size, then by name.
struct SmallerVolume {
  using is_transparent = void;

  bool operator()(const PersistentVolume* a, const PersistentVolume* b) const {
    return std::tie(a->terms.size, a->meta.name) < std::tie(b->terms.size, b->meta.name);
  }
  bool operator()(const PersistentVolume* volume, const Quantity& size) const {
    return volume->terms.size < size;
  }
};

// Free volumes with one class and one node affinity.
using VolumePool = std::set<const PersistentVolume*, SmallerVolume>;

// Nodes that reach the same pools, so that a claim need be matched only once for them all.
struct VolumeSite {
  std::vector<const VolumePool*> pools;
  std::vector<NodeId> nodes;
};

struct VolumeSites {
  std::vector<std::unique_ptr<VolumeSite>> all;
  // Null for a node that reaches no pool.
  std::vector<const VolumeSite*> by_node;
  Map<uintptr_t, std::vector<const VolumeSite*>> by_pool;  // its address
  uint64_t number = 0;                                     // that no other of the cluster has had
  ChangeLog<uintptr_t, 256> changed_pools;
};

class FreeVolumes {
 public:
  FreeVolumes(const NodeTable& nodes, const NodeIndex& index) : nodes_(nodes), index_(index) {}

  // Null if the class has no free volume. Valid until the cluster changes.
  const VolumeSites* sites(const Symbol& storage_class) const;

  // Each is harmless if it is so already. A volume must be taken out before it is destroyed.
  void insert(const PersistentVolume& volume);
  void erase(const PersistentVolume& volume);

 private:
  // A pool that runs empty stays for as long as the sites do, so that taking a volume does not redraw them.
  struct OfClass {
    Map<std::optional<NodeSelector>, std::unique_ptr<VolumePool>> pools;
    size_t volumes = 0;
    VolumeSites sites;
    std::optional<uint64_t> sites_version;

    void drop_sites();
  };

  VolumeSites draw_sites(const OfClass& of_class) const;

  const NodeTable& nodes_;
  const NodeIndex& index_;
  mutable Map<Symbol, OfClass> by_class_;
  mutable uint64_t drawings_ = 0;
};

}  // namespace berth::cluster
