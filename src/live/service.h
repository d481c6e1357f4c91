// The live scheduler as a process: the real loop, signals, and the HTTPS endpoints.
#pragma once

#include "live/records/line_log.h"
#include "live/scheduler.h"
#include "live/serving/serving.h"

namespace berth::live {

struct Reloaded {
  std::vector<LiveProfile> profiles;
  Features features;
  std::string config_json;
};

struct ServiceOptions {
  SchedulerOptions scheduler;
  // Without it, nothing is served.
  std::optional<ServingOptions> serving;
  // For /configz.
  std::string config_json;
  // May be null.
  std::unique_ptr<LineLog> decision_log;
  // Called once a second, and with true on SIGHUP. Gives nothing if there is nothing to load.
  std::function<std::optional<Result<Reloaded>>(bool asked)> reload;
  // If given, the API server's release is followed, and nothing is scheduled until that is known.
  std::function<Reloaded(const ClusterRelease&)> follow;
};

// Schedules until SIGTERM or SIGINT; a second one ends it at once. Call it before any thread is started.
Result<> run_service(ServiceOptions options);

}  // namespace berth::live
