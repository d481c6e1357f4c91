// The CSI drivers that have taken over from Kubernetes' in-tree disks.
#pragma once

#include "api/storage/storage.h"

namespace berth::api {

struct CsiDriverName {
  Symbol name;  // empty if no driver attaches the volume
  // The in-tree plugin's name, if each node says for itself whether the driver has taken over from it.
  Symbol optional_for;

  bool serves(const CSINode& node) const;
  bool operator==(const CsiDriverName&) const = default;
};

CsiDriverName csi_driver_of(const VolumeSource& source);
CsiDriverName csi_driver_of(const StorageClass& storage);

// What that driver calls the volume.
Symbol csi_handle_of(const VolumeSource& source);

// Whether the node has handed this kind of in-tree disk over to its driver.
bool has_migrated(const CSINode& node, const VolumeSource& source);
// An in-tree volume's zones under its driver's topology key, from its node affinity or else from its labels.
// Empty if the driver has no such key, or the volume has neither.
std::optional<NodeSelector> csi_node_affinity(const PersistentVolume& volume);

// The zones of a volume's label: "a__b" is a and b. An empty part gives an empty Symbol.
std::vector<Symbol> split_zones(std::string_view label);

}  // namespace berth::api
