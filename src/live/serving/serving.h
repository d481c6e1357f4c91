// The scheduler's HTTPS endpoints: /healthz, /livez, /readyz, /configz, /metrics and /debug/decisions.
// They run on threads of their own, so that probes are answered however busy the scheduler is. So the
// callbacks must be safe on any thread.
#pragma once

#include <functional>
#include <memory>

#include "base/error.h"
#include "live/serving/access_options.h"
#include "live/serving/metrics.h"
#include "server/listen_options.h"
#include "server/message.h"

namespace berth::live {

struct HealthCheck {
  std::string name;
  // An error's cause goes to the log, and to those who may read the check's own path.
  std::function<Result<>()> run;
};

// /livez needs no check: it answers for as long as the process does.
struct ServedContent {
  // Upstream has "leaderElection".
  std::vector<HealthCheck> healthz;
  // Upstream has "leaderElection", "shutdown" and "sched-handler-sync".
  std::vector<HealthCheck> readyz;
  // The configuration in effect, as one JSON object.
  std::function<std::string()> config;
  // The recent decisions that a query asks for, as JSON lines; or what is wrong with the query.
  std::function<Result<std::string>(const std::vector<HttpField>&)> decisions;
};

struct ServingOptions {
  // With --secure-port=0, do not start serving: here a port of 0 takes a free one.
  ListenOptions listen;
  AuthenticationOptions authentication;
  AuthorizationOptions authorization;
};

// Serves until it is destroyed.
class Serving {
 public:
  // metrics must outlive the result. Threads inherit the caller's signal mask.
  static Result<std::unique_ptr<Serving>> start(const ServingOptions& options, ServedContent content,
                                                Metrics& metrics);
  ~Serving();

  uint16_t port() const;

 private:
  struct State;
  explicit Serving(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace berth::live
