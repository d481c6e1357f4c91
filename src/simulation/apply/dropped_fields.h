// The fields that the API server does not store, for want of a gate.
#pragma once

#include "api/schema/schema.h"
#include "base/document.h"
#include "simulation/room.h"

namespace berth::simulation {

bool has_dropped_fields(Value tree, const Schema& schema, const Features& features);
Document without_dropped_fields(Value tree, const Schema& schema, const Features& features);

}  // namespace berth::simulation
