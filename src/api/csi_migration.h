// The CSI drivers that have taken over from Kubernetes' in-tree disks.
#pragma once

#include "api/storage.h"

namespace berth {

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

}  // namespace berth
