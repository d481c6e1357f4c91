// A snapshot's objects, from an API server. Each is offered once, as a tree that is valid during the visit.
#pragma once

#include "client/endpoint.h"
#include "load/snapshot_marker.h"

namespace berth::load {

using TreeVisitor = FunctionRef<Result<>(Kind, Value)>;

// Lists every kind, a page at a time, and writes nothing to the server. A kind that is forbidden across the
// cluster is tried in ns.
Result<SnapshotMarker> visit_live_cluster(const Endpoint& endpoint, const Symbol& ns, TreeVisitor visit);

}  // namespace berth::load
