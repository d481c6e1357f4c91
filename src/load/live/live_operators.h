// Lists a live cluster's custom resources of the kinds that berth knows.
#pragma once

#include "client/endpoint.h"
#include "load/room.h"
#include "simulation/operators/custom_resources.h"

namespace berth::load {

// Those that make pods; or those that read or scale another object, and so bear on an apply that has that.
enum class OperatedKinds : uint8_t { MakingPods, RelatedToOthers };

// A kind that is not served, or cannot be listed, is passed over: its pods then speak for themselves.
void read_custom_resources(const Endpoint& endpoint, OperatedKinds wanted, CustomResources& resources);

}  // namespace berth::load
