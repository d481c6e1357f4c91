// What `kubectl apply` and Helm 3 make of a stored object: what the manifest gives is set, what only its
// earlier version gave is deleted, and what others have written stays.
#pragma once

#include "api/schema/schema.h"
#include "base/document.h"
#include "simulation/room.h"

namespace berth::simulation {

// base is the earlier version, of which only the keys count. Without a schema, as for a custom resource,
// lists are replaced whole. The API's defaults are not filled in.
Document three_way_merge(Value stored, Value base, Value given, const Schema* schema);

}  // namespace berth::simulation
