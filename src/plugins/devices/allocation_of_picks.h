// From what a search picked to what the claims' status will say.
#pragma once

#include "plugins/devices/allocator.h"

namespace berth::plugins {

// For one of the claims, with the devices that the node reaches.
AllocationPtr allocation_of_picks(const Cluster& cluster, const DeviceNeeds& needs, size_t claim, NodeId node,
                                  std::span<const Allocator::Pick> picks);

}  // namespace berth::plugins
