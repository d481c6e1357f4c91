// What server-side apply makes of a stored object. Each field has owners, which metadata.managedFields lists.
// To change a field that another owns is a conflict, and a field goes when its last owner stops giving it.
#pragma once

#include <string>

#include "api/schema/schema.h"
#include "base/document.h"
#include "simulation/room.h"

namespace berth::simulation {

constexpr std::string_view kLastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration";

struct ServerSideRequest {
  Value stored;
  bool stored_is_whole = true;
  Value last_applied;  // by a client-side apply, whose fields kubectl takes over
  Value given;
  const Schema* schema = nullptr;  // without one, managedFields tells which lists have keys
  std::string_view manager;
};

struct ServerSideMerge {
  Document merged;            // as if the conflicts were forced
  std::string conflicts;      // the API server's message, or empty
  bool may_conflict = false;  // another owns a given field whose stored value is unknown
};

ServerSideMerge server_side_merge(const ServerSideRequest& request);

// Whether the manager has applied the object server-side.
bool is_applied_by(Value stored, std::string_view manager);

}  // namespace berth::simulation
