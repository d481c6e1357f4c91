// Calls and waits on one loop, so that watches and timers go on meanwhile. It holds back the signals that
// would end the process: one of them aborts the run at its next call or wait, and never cuts a call short, so
// no write can land after the cleanup. For one thread.
#pragma once

#include "base/document.h"
#include "base/error.h"
#include "base/function_ref.h"
#include "client/signals.h"
#include "verify/room.h"

namespace berth::verify {

class ApiSession {
 public:
  explicit ApiSession(const Endpoint& endpoint);

  // Tries again while the trouble may pass. These two throw Halt if the run is aborted.
  Reply call(Request request);
  // Whether done came true in time.
  bool wait(FunctionRef<bool()> done, Duration patience);
  void pause(Duration length);

  // The first reason counts.
  void abort(std::string reason);
  // From now on nothing aborts.
  void begin_cleanup() { cleaning_ = true; }
  // From now on, sits out an outage of this length.
  void set_patience(Duration outage);

  SystemLoop& loop() { return loop_; }
  Connection& connection() { return *connection_; }
  Instant now() const { return loop_.now(); }

 private:
  void check_aborted() const;

  SystemLoop loop_;
  Signals signals_;
  std::unique_ptr<Connection> connection_;
  std::optional<std::string> aborted_;
  bool cleaning_ = false;
  Duration patience_;
  // Since when every call has failed.
  std::optional<Instant> failing_since_;
};

Request post_request(std::string path, std::string body);
Request merge_patch_request(std::string path, std::string body);
// With no grace period: nothing waits for a kubelet.
Request delete_request(std::string path);

// Null unless the reply is JSON. Valid until the next call or wait.
Value tree_of(const Reply& reply);
// "cannot WHAT: the server's words".
tl::unexpected<Error> cannot(std::string_view what, const Reply& reply);

}  // namespace berth::verify
