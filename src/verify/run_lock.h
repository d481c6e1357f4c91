// Lets one run at a time into a cluster: two would break each other's premises, and the preemptor of one
// could evict the other's pods. The lock is the PriorityClass of the run's ordinary pods, which has a fixed
// name. Its holder changes it every second, so a dead run is told from a live one without comparing clocks.
#pragma once

#include "verify/api_session.h"
#include "verify/plan.h"

namespace berth::verify {

// Takes a line for a person.
using Narrator = std::function<void(const std::string&)>;

class RunLock {
 public:
  explicit RunLock(ApiSession& api) : api_(api) {}
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock() { api_.connection().cancel(beat_call_); }

  // Waits for a live holder, and removes a dead one's lock. The run is aborted if it ever loses the lock,
  // which is released by cleaning up.
  Result<> acquire(const VerifyPlan& plan, const Narrator& narrate);

 private:
  void beat();

  ApiSession& api_;
  std::string uid_;
  int64_t beats_ = 0;
  CallId beat_call_ = 0;
  Timer timer_{api_.loop(), [this] { beat(); }};
};

struct LockHolder {
  std::string run;
  std::string uid;
  std::string version;
  bool alive = false;
};

// Nothing if the lock is free. A holder that is silent for so long is dead.
Result<std::optional<LockHolder>> observe_lock(ApiSession& api, Duration silence);

}  // namespace berth::verify
