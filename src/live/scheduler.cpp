#include "live/scheduler.h"

#include "base/log.h"
#include "client/url.h"
#include "live/watches.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

// Together they stay well inside a pod's usual 30 s of grace.
constexpr Duration kTimeToSettle = 10s;
constexpr Duration kTimeToResign = 3s;
constexpr Duration kWindDownPoll = 10ms;

}  // namespace

Scheduler::Scheduler(Loop& loop, Metrics& metrics, SchedulerOptions options)
    : loop_(loop),
      metrics_(metrics),
      seeds_(options.cycle.seed),
      lease_name_(options.election ? options.election->name : ""),
      watch_connection_(loop.connect(options.api_server)),
      dispatcher_(loop, loop.connect(options.api_server), options.rate),
      extenders_(loop, options.api_server, options.extenders),
      cycle_(loop, dispatcher_, extenders_, metrics, options.cycle) {
  const std::string host = parse_url(options.api_server.server).value_or(Url()).authority();
  dispatcher_.on_throttled([this, host](Method method, Duration waited) {
    metrics_.request_throttled(method_name(method), host, waited);
  });
  cycle_.set_profiles(std::move(options.profiles), options.features);
  if (!options.election) {
    lead(Instant::max());
    return;
  }
  dispatcher_.permit_until(Instant::min());
  metrics_.set_leading(lease_name_, false);
  const Candidacy::Callbacks callbacks{[this](Instant until) { lead(until); }, [this] { stand_by(); }};
  election_ = options.start_election
                  ? options.start_election(*options.election, seeds_.next(), callbacks)
                  : std::make_unique<Election>(loop, loop.connect(options.api_server), *options.election,
                                               seeds_.next(), callbacks);
  if (!options.delay_cache_until_active) start_watching();
}

void Scheduler::set_profiles(std::vector<LiveProfile> profiles, const Features& features) {
  cycle_.set_profiles(std::move(profiles), features);
  const size_t watched = watchers_.size();
  if (watched > 0) start_watching();
  if (watchers_.size() == watched) return;
  synced_ = false;
  if (phase_ != Phase::Leading) return;
  phase_ = Phase::CatchingUp;
  cycle_.pause();
}

// Of the kinds that are needed, those that are not watched yet.
void Scheduler::start_watching() {
  std::vector<WatchOptions> watches = scheduler_watches(seeds_, cluster().features());
  std::ranges::move(pod_group_watches(seeds_, [this](Kind kind) { return cycle_.awaits(kind); }),
                    std::back_inserter(watches));
  for (const WatchOptions& watch : watches) {
    if (std::ranges::count(watchers_, watch.kind, &Watcher::kind) > 0) continue;
    WatchSink& sink = *this;
    watchers_.emplace_back(std::make_unique<Watcher>(loop_, *watch_connection_, watch, sink))->catch_up();
  }
}

void Scheduler::lead(Instant until) {
  dispatcher_.permit_until(until);
  if (phase_ != Phase::Standby) return;
  phase_ = Phase::CatchingUp;
  if (election_) metrics_.set_leading(lease_name_, true);
  // A watch may lag by any length of time, and so may hide the last leader's bindings and allocations. A list
  // cannot.
  for (const auto& watcher : watchers_) {
    const Kind kind = watcher->kind();
    if (kind == Kind::Pod || kind == Kind::Node || kind == Kind::ResourceClaim) watcher->catch_up();
  }
  if (watchers_.empty()) start_watching();
}

void Scheduler::changed(const Decoded& decoded) {
  cycle_.changed(decoded);
  if (succeeded_watcher_ || !is_pod_group(decoded.object->kind)) return;
  const WatchOptions watch{
      .kind = Kind::Pod, .field_selector = "status.phase=Succeeded", .seed = seeds_.next()};
  succeeded_watcher_ = std::make_unique<Watcher>(loop_, *watch_connection_, watch, succeeded_);
  succeeded_watcher_->catch_up();
}

void Scheduler::listed(Kind /*kind*/) {
  if (!std::ranges::all_of(watchers_, &Watcher::is_caught_up)) return;
  synced_ = true;
  if (phase_ != Phase::CatchingUp) return;
  phase_ = Phase::Leading;
  log_info("Caught up, and scheduling",
           {{"nodes", cluster().nodes().count()}, {"placedPods", cluster().pods().size()}});
  cycle_.resume();
}

void Scheduler::stand_by() {
  dispatcher_.permit_until(Instant::min());
  metrics_.set_leading(lease_name_, false);
  cycle_.pause();
  if (phase_ < Phase::Settling) phase_ = Phase::Standby;
}

void Scheduler::stop() {
  if (phase_ >= Phase::Settling) return;
  phase_ = Phase::Settling;
  phase_deadline_ = loop_.now() + kTimeToSettle;
  cycle_.pause();
  wind_down_.set_soon();
}

void Scheduler::wind_down() {
  const bool out_of_time = loop_.now() >= phase_deadline_;
  if (phase_ == Phase::Settling && (cycle_.is_settled() || out_of_time)) {
    phase_ = Phase::Resigning;
    phase_deadline_ = loop_.now() + kTimeToResign;
    dispatcher_.permit_until(Instant::min());
    if (!cycle_.is_settled()) {
      log_warning("Stopping with bindings in doubt, so the Lease is left to run out");
      election_.reset();
    }
    if (election_) {
      resigned_ = false;
      election_->resign([this] { resigned_ = true; });
    }
  } else if (phase_ == Phase::Resigning &&
             (out_of_time || (resigned_ && dispatcher_.unfinished(Urgency::Event) == 0))) {
    phase_ = Phase::Stopped;
    return;
  }
  wind_down_.set_after(kWindDownPoll);
}

}  // namespace berth::live
