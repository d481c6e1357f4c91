// Shadowing as a process: the real loop, signals, and perhaps metrics.
#pragma once

#include "live/shadow/shadow.h"
#include "server/listen_options.h"

namespace berth::live {

struct ShadowOutcome {
  ShadowFindings findings;
  // False if a watch was down at the end.
  bool is_whole = true;
};

// Runs until the time is up, or SIGINT or SIGTERM. With listen, it serves /metrics, /healthz and /readyz to
// anyone who can reach them. on_progress is called a few times a second. Call it before any thread is
// started.
Result<ShadowOutcome> serve_shadow(ShadowOptions options, const std::optional<ListenOptions>& listen,
                                   const std::function<void(const Shadow&)>& on_progress);

}  // namespace berth::live
