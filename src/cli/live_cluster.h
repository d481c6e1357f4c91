// Reads the cluster of an offline command from its API server, and writes nothing there.
#pragma once

#include "cli/offline.h"
#include "client/endpoint.h"

namespace berth {

// -f must have been loaded.
Result<> read_live_cluster(const Endpoint& endpoint, const Needs& needs, Loaded& loaded);

}  // namespace berth
