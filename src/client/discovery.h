// Where an API server keeps a kind that berth does not decode.
#pragma once

#include "client/blocking_client.h"

namespace berth::client {

// In one namespace or across all. Every part is escaped.
std::string collection_path(std::string_view api_version, std::string_view plural, std::string_view ns = {});

struct ServedResource {
  std::string plural;
  bool is_namespaced = false;
  bool is_stored = false;  // and not a view of something else, nor a request for an action
};

// Nothing if it is not served, or if the server does not say.
std::optional<ServedResource> discover(BlockingClient& client, std::string_view api_version,
                                       std::string_view kind);

}  // namespace berth::client
