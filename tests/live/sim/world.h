// Real schedulers on a simulated clock, joined to the model of the API server by a network that can be made
// to misbehave. All chance comes from the seed, so a run can be repeated exactly.
#pragma once

#include <list>

#include "live/scheduler.h"
#include "live/sim/api_server.h"

namespace berth::sim {

struct Faults {
  // The share of calls that are delayed, refused, lost, repeated, or answered 409, 429 or 500.
  double rate = 0;
  // Until then no connection can be made.
  Instant outage_until;
  // A new leader's lists show no more than its watches had, which is as if it did not catch up at all.
  bool stale_lists = false;
};

class World;

class Replica final : public Loop {
 public:
  Replica(World& world, std::string identity, SchedulerOptions options);
  // Only a loop, for whatever the test runs on it.
  explicit Replica(World& world) : world_(world), is_bare_(true) {}

  Instant now() const override;
  Time wall_time() const override { return Time(now().time_since_epoch() + wall_clock_error_); }
  std::unique_ptr<Connection> connect(const Endpoint& endpoint) override;

  bool is_alive() const { return is_bare_ || scheduler.has_value(); }
  void kill();
  void pause_for(Duration span) { paused_until_ = now() + span; }
  // Its watches of the kind, present and future, deliver nothing for that long.
  void stall(Kind kind, Duration span) { stalled_until_[kind] = now() + span; }
  // Those of pods and nodes, or only of one of them.
  void break_watches(const Reply& ending, std::optional<Kind> only = {});

  const std::string identity;
  Metrics metrics;
  // Its requests that have gone out.
  std::vector<Request> sent;

 private:
  friend class World;
  class Line;
  struct Call {
    OnReply on_reply;
    OnData on_data;
    // Of a watch that the server feeds.
    std::optional<Kind> watching;
    Instant last_delivery;
  };

  void transmit(CallId id, const Request& request);
  void exchange(CallId id, const Request& request);
  Reply serve(const Request& request);
  void start_watch(CallId id, const Request& request);
  void stream(CallId id, const std::string& line, uint64_t version);
  void answer(CallId id, Duration delay, const Reply& reply);
  Instant next_due() const;
  void turn();

  World& world_;
  bool is_bare_ = false;
  Duration wall_clock_error_{};
  Instant paused_until_;
  std::map<Kind, Instant> stalled_until_;
  // The newest version of each kind that has reached it.
  std::map<Kind, uint64_t> seen_;
  std::multimap<Instant, std::function<void()>> inbox_;
  std::map<CallId, Call> calls_;
  CallId last_call_ = 0;

 public:
  std::optional<Scheduler> scheduler;
};

class World {
 public:
  explicit World(uint64_t seed = 1);

  // With kube-scheduler's election timings, and the default profile unless the options have others.
  Replica& start_replica(SchedulerOptions options = {});
  Replica* leader();
  void run_for(Duration span);
  void after(Duration delay, std::function<void()> action) {
    agenda_.emplace(now_ + delay, std::move(action));
  }
  Instant now() const { return now_; }
  bool chance(double share) { return random.fraction() < share; }
  Duration up_to(Duration longest) { return Duration(random.below(static_cast<uint64_t>(longest.count()))); }

  Random random;
  ApiServer api;
  Faults faults;
  // Answers a request in the server's place, if it gives a reply.
  std::function<std::optional<Reply>(const Request&)> intercept;
  std::list<Replica> replicas;

 private:
  Instant now_ = Instant(std::chrono::hours(1));
  std::multimap<Instant, std::function<void()>> agenda_;
};

}  // namespace berth::sim
