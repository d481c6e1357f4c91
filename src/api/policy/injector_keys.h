// The labels and annotations by which people tell an injector what to do. No standard names them, so these
// go by the habits of Istio, Linkerd, Consul, Kuma, Vault, Dapr and OpenTelemetry.
#pragma once

#include <string_view>

#include "api/room.h"

namespace berth::api {

// Turns an injection on or off.
constexpr bool is_injector_switch(std::string_view key) {
  return key.ends_with("inject") || key.ends_with("injection") || key.ends_with("/enabled") ||
         (key.starts_with("instrumentation.") && key.find("/inject-") != std::string_view::npos);
}

// A switch, or the size of a sidecar. Neither holds a secret.
constexpr bool is_for_injector(std::string_view key) {
  const auto has = [key](std::string_view part) { return key.find(part) != std::string_view::npos; };
  return is_injector_switch(key) || ((has("sidecar") || has("proxy") || has("agent")) &&
                                     (has("cpu") || has("CPU") || has("mem") || has("Memory")));
}

}  // namespace berth::api
