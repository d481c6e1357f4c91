// The devices that one node reaches, in the form that a search reads.
#pragma once

#include <span>

#include "api/devices/resource_claim.h"
#include "base/map.h"
#include "cluster/room.h"

namespace berth::cluster {

// One result of an allocation that takes a device, or a share of it.
struct DeviceHolder {
  ObjectKey claim;
  const AllocatedDevice* result;

  // A claim's stored allocation, and each pod that is assumed with it, hold the same thing.
  bool holds_same(const DeviceHolder& other) const {
    return claim == other.claim && result->request == other.result->request;
  }
};

using DeviceHolders = std::vector<DeviceHolder>;

// All slices that name one driver and pool, of whatever generation, and who holds its devices.
struct DevicePool {
  std::vector<const ResourceSlice*> slices;  // by name
  Map<Symbol, std::unique_ptr<DeviceHolders>> holders;

  // It stays in place until one of the slices changes.
  DeviceHolders& holders_of(const Symbol& device);
};

struct ReachedDevice {
  const ResourceSlice* slice;
  const Device* device;
  const DeviceHolders* holders;
  std::vector<std::pair<size_t, Quantity>> draws;  // on NodeDevices::counters
  int64_t size = 0;                                // its memory, or else its first capacity
  bool is_of_whole_pool = true;                    // no slice is missing or newer, on this node or another

  DeviceId id() const { return {slice->driver, slice->pool, device->name}; }
  bool is_local() const { return !slice->reach_of(*device).node.empty(); }
  bool has_binding_conditions() const { return !device->binding_conditions->ready.empty(); }
};

struct NodeDevices {
  // Of each pool's newest generation, in the slices' order; but those with binding conditions come last.
  std::vector<ReachedDevice> reached;
  // Those of the same pools that only other nodes reach, if they draw on counters.
  std::vector<ReachedDevice> beyond;
  std::vector<Quantity> counters;
  // A slice of a pool that lacks some; and of one that names a device twice, and so offers none.
  const ResourceSlice* incomplete = nullptr;
  const ResourceSlice* invalid = nullptr;
  Symbol repeated_name;
  // As `incomplete`, if the slices of other nodes count too.
  const ResourceSlice* incomplete_everywhere = nullptr;
};

// pools must include each that has a slice which reaches the node.
NodeDevices gather_devices(const ObjectMeta& node, std::span<DevicePool* const> pools);

}  // namespace berth::cluster
