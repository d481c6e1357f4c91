// The claims and the volumes that the volume controller may yet bind to each other.
#pragma once

#include "cluster/volumes/free_volumes.h"

namespace berth::cluster {

class UnboundStorage {
 public:
  using Claims = Set<ObjectKey>;

  // By class, and under the empty name also those that name their volume. None is being deleted.
  const Map<Symbol, Claims>& claims() const { return claims_; }
  // The smallest that suits the claim and has no claimRef, or null.
  const PersistentVolume* smallest_for(const PersistentVolumeClaim& claim) const;

  // sign is 1 for what has come, and -1 for what goes. A volume must live until it has gone.
  void count(const PersistentVolumeClaim& claim, int sign);
  void count(const PersistentVolume& volume, int sign);

 private:
  Map<Symbol, Claims> claims_;
  Map<Symbol, VolumePool> volumes_;  // by class
};

}  // namespace berth::cluster
