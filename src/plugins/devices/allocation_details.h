// Why claims cannot be allocated on a node, for a person. It names other tenants' claims and pods.
#pragma once

#include "engine/plugin.h"
#include "plugins/devices/allocator.h"

namespace berth::plugins {

// names has each claim's. can_allocate searches the same node for other claims.
Detail allocation_detail(const Cluster& cluster, const DeviceNeeds& needs, std::span<const std::string> names,
                         NodeId node, const FreeDevices& free,
                         FunctionRef<bool(const DeviceClaims&)> can_allocate);

}  // namespace berth::plugins
