// Which volumes a claim can have.
#pragma once

#include "api/storage/storage.h"

namespace berth::api {

// What even a volume that is set aside for the claim must satisfy.
bool can_hold(const PersistentVolume& volume, const PersistentVolumeClaim& claim);
// Whether the claim may take the volume, if that is free.
bool suits(const PersistentVolume& volume, const PersistentVolumeClaim& claim);
bool provisions(const StorageClass& storage);

}  // namespace berth::api
