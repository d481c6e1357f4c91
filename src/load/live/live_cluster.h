// Reads the cluster of an offline command from its API server, and writes nothing there.
#pragma once

#include <set>

#include "client/endpoint.h"
#include "load/loaded_input.h"

namespace berth::load {

// -f must have been loaded.
Result<> read_live_cluster(const Endpoint& endpoint, const Needs& needs, LoadedInput& loaded);

// The namespaces that a caller who may not read them all needs.
std::set<Symbol> namespaces_of(const Applied& applied);

enum class Permitted : uint8_t { Nowhere, InOwnNamespaces };

// For a kind that may not be listed across the cluster. An error if the command cannot do without it.
Result<> note_forbidden(Kind kind, Permitted permitted, const Needs& needs, LoadedInput& loaded);

// The time at which a live cluster is read.
Time present_time();

}  // namespace berth::load
