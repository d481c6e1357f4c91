#include "live/sim/world.h"

#include <fmt/core.h>

#include "plugins/registry.h"

namespace berth::sim {
namespace {

using namespace std::chrono_literals;

constexpr Duration kUsualLatency = 20ms;
// berth's one assumption about time: a request takes effect within leaseDuration - renewDeadline, or never.
constexpr Duration kWorstLatency = 4900ms;

enum class Mishap : uint8_t {
  Refused,
  RequestLost,
  ReplyLost,
  Repeated,
  Conflict,
  Busy,
  ErrorBefore,
  ErrorAfter,
  Slow,
  None
};

// The watches of other kinds neither break nor expire.
bool is_busy(Kind kind) { return kind == Kind::Pod || kind == Kind::Node || kind == Kind::ResourceClaim; }

Reply with_retry_after(Reply reply) {
  reply.retry_after = 1s;
  return reply;
}

}  // namespace

class Replica::Line final : public Connection {
 public:
  explicit Line(Replica& replica) : replica_(replica) {}
  ~Line() override {
    for (const CallId id : calls_) replica_.calls_.erase(id);
  }

  CallId send(Request request, OnReply on_reply, OnData on_data) override {
    const CallId id = calls_.emplace_back(++replica_.last_call_);
    replica_.calls_[id] = {std::move(on_reply), std::move(on_data)};
    // It waits in the process for its connection, and so is paused and killed with the process.
    World& world = replica_.world_;
    const Duration wait = world.up_to(world.chance(world.faults.rate / 4) ? 8s : 1ms);
    replica_.inbox_.emplace(world.now() + wait,
                            [&replica = replica_, id, request] { replica.transmit(id, request); });
    return id;
  }
  void cancel(CallId id) override { replica_.calls_.erase(id); }

 private:
  Replica& replica_;
  std::vector<CallId> calls_;
};

Replica::Replica(World& world, std::string name, SchedulerOptions options)
    : identity(std::move(name)), world_(world), wall_clock_error_(world.up_to(1h)) {
  scheduler.emplace(*this, metrics, std::move(options));
}

Instant Replica::now() const { return world_.now(); }

std::unique_ptr<Connection> Replica::connect(const Endpoint& /*endpoint*/) {
  return std::make_unique<Line>(*this);
}

void Replica::kill() {
  scheduler.reset();
  calls_.clear();
  inbox_.clear();
}

void Replica::transmit(CallId id, const Request& request) {
  if (!calls_.contains(id)) return;
  if (now() > request.send_by) return answer(id, 0s, {.failure = "too late", .copies_sent = 0});
  if (now() < world_.faults.outage_until) return answer(id, 1ms, {.failure = "refused", .copies_sent = 0});
  sent.push_back(request);
  if (calls_.at(id).on_data) return start_watch(id, request);
  exchange(id, request);
}

void Replica::exchange(CallId id, const Request& request) {
  using enum Mishap;
  const Mishap mishap = world_.chance(world_.faults.rate)
                            ? static_cast<Mishap>(world_.random.below(static_cast<uint64_t>(None)))
                            : None;
  // A call that fails for its sender can still be on its way to the server.
  const bool slow = mishap == Slow || (mishap != None && world_.chance(0.5));
  const Duration there = world_.up_to(slow ? kWorstLatency : kUsualLatency);
  const Duration back = world_.up_to(mishap == Slow ? 2s : kUsualLatency);
  if (mishap == ReplyLost || mishap == Repeated || mishap == ErrorAfter) {
    world_.after(there, [this, request] { serve(request); });
  }
  switch (mishap) {
    case Refused:
      return answer(id, back, {.failure = "refused", .copies_sent = 0});
    case RequestLost:
      return answer(id, request.timeout / 3, {.failure = "timed out"});
    case ReplyLost:
      return answer(id, back, {.failure = "reset"});
    case Conflict:
      // Only a binding can be refused so without a cause, by an admission webhook.
      return answer(id, back, status_reply(request.path.ends_with("/binding") ? 409 : 500, "injected"));
    case Busy:
      return answer(id, back, with_retry_after(status_reply(429, "injected")));
    case ErrorBefore:
      return answer(id, back, status_reply(500, "injected"));
    case ErrorAfter:
      return answer(id, back,
                    world_.chance(0.5) ? status_reply(500, "injected")
                                       : with_retry_after(status_reply(504, "injected")));
    default:
      world_.after(mishap == Repeated ? kUsualLatency : there, [this, id, request, back, mishap] {
        Reply reply = serve(request);
        reply.copies_sent = mishap == Repeated ? 2 : 1;
        answer(id, back, reply);
      });
  }
}

Reply Replica::serve(const Request& request) {
  if (auto reply = world_.intercept ? world_.intercept(request) : std::nullopt) return *reply;
  const auto kind = collection_of(request);
  const bool stale =
      world_.faults.stale_lists && kind && seen_.contains(*kind) && world_.api.remembers(seen_[*kind]);
  return world_.api.serve(request, stale ? std::optional(seen_[*kind]) : std::nullopt);
}

void Replica::start_watch(CallId id, const Request& request) {
  const uint64_t from = std::stoull(parameter(request, "resourceVersion"));
  const Kind kind = collection_of(request).value();
  Call& call = calls_.at(id);
  call.watching = kind;
  if (is_busy(kind) && !world_.api.remembers(from)) {
    const Reply gone = status_reply(410, "too old");
    world_.chance(0.5) ? answer(id, 1ms, gone)
                       : stream(id, R"({"type":"ERROR","object":)" + gone.body + "}", seen_[kind]);
    call.watching.reset();
    return;
  }
  seen_[kind] = from;
  for (const Record& each : world_.api.history()) {
    if (each.kind == kind && each.version > from) stream(id, each.line(), each.version);
  }
}

void Replica::stream(CallId id, const std::string& line, uint64_t version) {
  Call& call = calls_.at(id);
  const Kind kind = call.watching.value();
  call.last_delivery =
      std::max({call.last_delivery, stalled_until_[kind], now() + world_.up_to(kUsualLatency)});
  inbox_.emplace(call.last_delivery, [this, id, line, kind, version, cut = world_.random.below(line.size())] {
    for (const std::string& piece : {line.substr(0, cut), line.substr(cut)}) {
      if (!calls_.contains(id)) return;
      seen_[kind] = version;
      OnData(calls_.at(id).on_data)({.status = 200}, piece);
    }
  });
}

void Replica::answer(CallId id, Duration delay, const Reply& reply) {
  inbox_.emplace(now() + delay, [this, id, reply] {
    if (auto call = calls_.extract(id)) call.mapped().on_reply(reply);
  });
}

void Replica::break_watches(const Reply& ending, std::optional<Kind> only) {
  for (auto& [id, call] : calls_) {
    if (only && call.watching != only) continue;
    if (call.watching && is_busy(*call.watching)) answer(id, 0s, ending);
  }
}

Instant Replica::next_due() const {
  if (!is_alive()) return Instant::max();
  return std::max(paused_until_,
                  std::min(next_timer(), inbox_.empty() ? Instant::max() : inbox_.begin()->first));
}

// As a real loop: what the network has brought, and then the timers.
void Replica::turn() {
  while (!inbox_.empty() && inbox_.begin()->first <= now()) inbox_.extract(inbox_.begin()).mapped()();
  fire_timers();
  if (scheduler && scheduler->has_stopped()) kill();
}

World::World(uint64_t seed) : random(seed) {
  api.on_record = [this](const Record& record) {
    if (record.kind == Kind::ResourceClaim || (record.deleted && !api.devices().claims().empty()))
      after(up_to(3s), [this] { api.devices().run_controller(); });
    for (Replica& replica : replicas) {
      for (const auto& [id, call] : replica.calls_) {
        if (call.watching == record.kind) replica.stream(id, record.line(), record.version);
      }
    }
  };
  api.on_terminating = [this](const PodModel& pod) {
    after(1s + up_to(5s), [this, pod] {
      if (api.pods().contains(pod.name) && api.pods().at(pod.name).uid == pod.uid) api.remove_pod(pod.name);
    });
  };
}

Replica& World::start_replica(SchedulerOptions options) {
  const std::string identity = fmt::format("replica-{}", replicas.size());
  options.election = {"kube-system",
                      "kube-scheduler",
                      identity,
                      15s,
                      10s,
                      2s,
                      options.election.value_or(ElectionOptions()).is_stuck};
  options.cycle.seed = random.next();
  if (options.profiles.empty()) options.profiles = {{default_profile()}};
  return replicas.emplace_back(*this, identity, std::move(options));
}

Replica* World::leader() {
  for (Replica& replica : replicas) {
    if (replica.is_alive() && replica.identity == api.holder()) return &replica;
  }
  return nullptr;
}

void World::run_for(Duration span) {
  constexpr int kMostTurnsAtOneInstant = 100000;
  const Instant end = now_ + span;
  for (int turns = 0;; ++turns) {
    Instant due = agenda_.empty() ? Instant::max() : agenda_.begin()->first;
    Replica* next = nullptr;
    for (Replica& replica : replicas) {
      if (const Instant its = replica.next_due(); its < due) std::tie(due, next) = std::pair(its, &replica);
    }
    if (due > end) break;
    if (due > now_) turns = 0;
    if (turns > kMostTurnsAtOneInstant) throw std::runtime_error("a scheduler spins without waiting");
    now_ = std::max(now_, due);
    next == nullptr ? agenda_.extract(agenda_.begin()).mapped()() : next->turn();
  }
  now_ = end;
}

}  // namespace berth::sim
