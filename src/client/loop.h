// The one seam between berth's live parts and the outside: time and HTTP. SystemLoop is the real thing, and
// the tests put a simulated clock and API server in its place.
// A loop, its timers and its connections belong to one thread. Callbacks come from the loop only, never from
// inside the call that set them up.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "client/endpoint.h"
#include "client/http.h"

namespace berth::client {

using CallId = uint64_t;
using OnReply = std::function<void(const Reply&)>;
// Takes the next piece of a successful reply. The first argument has its status and content type.
using OnData = std::function<void(const Reply&, std::string_view)>;

// A way to one server that shares no socket with another. Destroying it cancels its calls.
class Connection {
 public:
  virtual ~Connection() = default;

  // on_reply is called once, unless the call is cancelled. With on_data, the body of a successful reply goes
  // there as it arrives. Callbacks may send and cancel, but not destroy the connection.
  virtual CallId send(Request request, OnReply on_reply, OnData on_data) = 0;
  // A call that has ended is ignored.
  virtual void cancel(CallId call) = 0;
};

class Timer;

class Loop {
 public:
  Loop() = default;
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  virtual ~Loop() = default;

  virtual Instant now() const = 0;
  // For timestamps only: it can jump.
  virtual Time wall_time() const = 0;
  // The loop must outlive the connection.
  virtual std::unique_ptr<Connection> connect(const Endpoint& endpoint) = 0;

 protected:
  // Instant::max() if no timer is set.
  Instant next_timer() const;
  // Those set meanwhile wait for the next call, so that timers cannot starve the network.
  void fire_timers();

 private:
  friend class Timer;
  using Key = std::pair<Instant, uint64_t>;

  std::map<Key, Timer*> timers_;
  uint64_t timers_set_ = 0;
};

// Calls back once for each time it is set and comes due. The callback may destroy it.
class Timer {
 public:
  Timer(Loop& loop, std::function<void()> callback) : loop_(loop), callback_(std::move(callback)) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { clear(); }

  void set(Instant when);
  void set_after(Duration delay) { set(loop_.now() + delay); }
  // Keeps an earlier setting.
  void set_by(Instant when);
  // For the loop's next turn.
  void set_soon();
  void clear();
  bool is_set() const { return key_.has_value(); }

 private:
  friend class Loop;

  Loop& loop_;
  std::function<void()> callback_;
  std::optional<Loop::Key> key_;
};

}  // namespace berth::client
