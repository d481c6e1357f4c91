// The volumes of a pod that bear on where it can run.
#pragma once

#include <vector>

#include "api/room.h"
#include "base/symbol.h"

namespace berth::api {

class Fields;

// Where a pod's volume, or a PersistentVolume, gets its storage.
struct VolumeSource {
  enum class Type : uint8_t {
    Other,
    Claim,
    Ephemeral,
    Csi,
    AwsEbs,
    GcePd,
    AzureDisk,
    Cinder,
    Portworx,
    Iscsi,
    Rbd,
    EmptyDir,
    HostPath,
    Image
  };

  Type type = Type::Other;
  // The claim's name, the CSI handle, the disk's name or ID, the IQN, the RBD or OCI image, or an emptyDir's
  // medium.
  Symbol id;
  Symbol driver;  // CSI
  Symbol pool;    // RBD
  std::vector<Symbol> monitors;
  bool read_only = false;

  bool operator==(const VolumeSource&) const = default;
};

struct Volume {
  Symbol name;
  VolumeSource source;

  bool operator==(const Volume&) const = default;
};

// Reads the in-tree disks, which pods and PersistentVolumes spell alike.
void describe_disks(Fields& f, VolumeSource& source);
void describe(Fields& f, Volume& volume);

}  // namespace berth::api
