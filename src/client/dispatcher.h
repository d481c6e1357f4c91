// Sends calls in order of urgency, bounded by calls in flight, by a rate if one is set, and by the server's
// 429s. A call is tried again when the server asks for that with Retry-After, or could not be reached at all.
// For the loop's thread.
#pragma once

#include <array>
#include <deque>

#include "client/loop.h"

namespace berth::client {

enum class Urgency : uint8_t { Binding, Status, Event };

// Without a positive qps there is no rate. Events have an allowance of their own, as in kube-scheduler.
struct RateLimit {
  double qps = 0;
  int burst = 0;
};

class Dispatcher {
 public:
  // Makes the request when its turn comes, and again for each retry. Giving nothing withdraws the call.
  using Build = std::function<std::optional<Request>()>;

  Dispatcher(Loop& loop, std::unique_ptr<Connection> connection, RateLimit limit);

  // on_reply gets the last reply, whose copies_sent also counts the earlier tries that may have had an
  // effect. A withdrawn call gets a reply too, with no status.
  void submit(Urgency urgency, Build build, OnReply on_reply);

  // No request but an event's is written after this instant.
  void permit_until(Instant end) { permit_ = end; }
  Instant permit() const { return permit_; }
  // Withdraws all calls but events. Those in flight run their course, but are not tried again.
  void withdraw();

  // Whether so few bindings wait that another would soon be sent.
  bool has_room() const;
  // Calls back after each round of sending.
  void on_progress(std::function<void()> callback) { on_progress_ = std::move(callback); }
  // Under a rate, calls back with how long each call waited for its first try.
  void on_throttled(std::function<void(Method, Duration)> callback) { on_throttled_ = std::move(callback); }
  // Calls that wait, are in flight or will be tried again.
  size_t unfinished(Urgency urgency) const;

 private:
  struct Call {
    Build build;
    OnReply on_reply;
    Instant submitted;
    int tries = 0;
    // Of earlier tries, those that may have had an effect.
    int doubtful_copies = 0;
    bool withdrawn = false;

    void give_up() const;
  };
  struct Lane {
    std::deque<Call> waiting;
    size_t in_flight = 0;
    size_t delayed = 0;
    Instant paused_until = Instant::min();
  };

  void pump();
  void send(Urgency urgency, Call call);
  void take_reply(Urgency urgency, CallId id, Reply reply);
  Instant& allowance(Urgency urgency) {
    return urgency == Urgency::Event ? event_allowance_ : main_allowance_;
  }

  Loop& loop_;
  const RateLimit limit_;
  const Duration interval_;
  // The token buckets, each as the instant when it will be full again.
  Instant main_allowance_;
  Instant event_allowance_;
  std::array<Lane, static_cast<size_t>(Urgency::Event) + 1> lanes_;
  std::map<CallId, Call> in_flight_;
  std::multimap<Instant, std::pair<Urgency, Call>> delayed_;
  std::vector<Call> withdrawn_;
  Instant permit_ = Instant::max();
  CallId last_call_ = 0;
  std::function<void()> on_progress_;
  std::function<void(Method, Duration)> on_throttled_;
  Timer pump_{loop_, [this] { pump(); }};
  std::unique_ptr<Connection> connection_;
};

}  // namespace berth::client
