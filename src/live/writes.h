// The requests with which the scheduler changes pods and volumes. Each names the object's UID, so that none
// can hit a namesake.
#pragma once

#include "api/core/pod.h"
#include "api/storage/storage.h"
#include "base/json_writer.h"
#include "client/http.h"
#include "live/room.h"

namespace berth::live {

// A patch for this version of the object, with its metadata left open.
JsonWriter start_patch(const ObjectMeta& meta);

// The server refuses these three if the pod has changed since this version of it.
Request bind_request(const Pod& pod, const Symbol& node);

struct StatusChange {
  // Of PodScheduled, which is False. With no reason the condition stays as it is.
  Symbol reason;
  std::string message;
  // An empty name clears the nomination.
  std::optional<Symbol> nominated_node;

  bool is_made_in(const Pod& pod) const;
  bool operator==(const StatusChange&) const = default;
};

Request status_request(const Pod& pod, const StatusChange& change, Time now);
// Reports an error, and gives the pod a new version even if it has that very error already.
Request fence_request(const Pod& pod, std::string_view message, Time now);

Request disruption_request(const Pod& victim, const Symbol& scheduler, Time now);
Request delete_request(const Pod& victim);

// The server refuses these two if the volume or the claim has changed since this version of it.
Request reserve_volume_request(const PersistentVolume& volume, const PersistentVolumeClaim& claim);
Request select_node_request(const PersistentVolumeClaim& claim, const Symbol& node);

const Symbol& unschedulable_reason();
const Symbol& scheduler_error_reason();

}  // namespace berth::live
