#include "live/shadow/shadow.h"

#include "base/format.h"
#include "base/log.h"
#include "base/text.h"
#include "live/watches.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

constexpr Duration kShadowTick = 100ms;
constexpr Duration kLongestReplay = 20ms;
constexpr Duration kBetweenTrims = 1s;
// For bindings that were made before the end, and are still on their way to us.
constexpr Duration kTimeForLastBindings = 500ms;
// Within a pod's usual 30 s of grace.
constexpr Duration kLongestFinish = 25s;
// Refusals are fatal only at first. An API server that restarts forbids everything for a moment.
constexpr Duration kTimeToProveRights = 10s;
constexpr Duration kTimeToRetryFirstLists = 1min;
constexpr Duration kTimeToGatherRefusals = 500ms;
// An idle watch times out and resumes every few minutes, and counts as up again two seconds later.
constexpr Duration kBriefInterruption = 4s;
// After an outage the scheduler's own watches back off, for longer the longer it was.
constexpr Duration kLongestRecovery = 1min;
// Past this, bindings are not judged until the queue has shrunk.
constexpr size_t kMostAhead = 200'000;
constexpr size_t kMostOfASort = 200;

}  // namespace

// A watcher retries whatever goes wrong. This shows us its calls, and their replies first.
class Shadow::Line final : public Connection {
 public:
  Line(Shadow& shadow, WatchOptions watch) : shadow_(shadow), watch_(std::move(watch)) {}

  CallId send(Request request, OnReply on_reply, OnData on_data) override {
    if (!on_data) shadow_.listing(watch_.kind);
    const auto screened = [this, of_watch = on_data != nullptr,
                           pass = std::move(on_reply)](const Reply& reply) {
      if (shadow_.take_reply(watch_, of_watch, reply)) pass(reply);
    };
    return shadow_.connection_->send(std::move(request), screened, std::move(on_data));
  }
  void cancel(CallId call) override { shadow_.connection_->cancel(call); }

 private:
  Shadow& shadow_;
  const WatchOptions watch_;
};

Shadow::Shadow(Loop& loop, ShadowOptions options)
    : loop_(loop),
      options_(std::move(options)),
      left_pending_(
          observed_, [this](const Pod& pod) { return is_extended(pod) ? nullptr : engine_of(pod); },
          options_.max_lag, options_.max_backoff),
      connection_(loop.connect(options_.api_server)) {
  Random seeds(options_.seed);
  observed_.cluster().set_features(options_.features);
  for (Profile profile : options_.profiles) {
    // Only whether a pod fits is asked.
    profile.preempts = false;
    engines_.push_back(std::make_unique<Engine>(cluster(), profile, seeds.next()));
  }
  WatchSink& sink = *this;
  for (const WatchOptions& watch : scheduler_watches(seeds, options_.features)) {
    Line& line = *lines_.emplace_back(std::make_unique<Line>(*this, watch));
    watchers_.emplace_back(std::make_unique<Watcher>(loop_, line, watch, sink))->catch_up();
  }
}

Shadow::~Shadow() = default;

bool Shadow::take_reply(const WatchOptions& watch, bool of_watch, const Reply& reply) {
  const bool reading = phase_ == Phase::Reading;
  if (reply.ok() || (!reading && loop_.now() > start_ + kTimeToProveRights)) return true;
  const bool is_absent = reply.status == kStatusForbidden || reply.status == kStatusNotFound;
  if (is_absent && watch.optional && !of_watch) return true;
  const KindInfo& kind = info(watch.kind);
  const bool is_hopeless = is_absent || reply.status == kStatusUnauthorized || reply.status == 0 ||
                           loop_.now() > start_ + kTimeToRetryFirstLists;
  if (reply.status == kStatusForbidden) {
    forbidden_[of_watch ? "watch" : "list"].push_back(
        fmt::format("{}{}{}", kind.plural, kind.group().empty() ? "" : ".", kind.group()));
  } else if (reading && !of_watch && is_hopeless) {
    if (!failure_) {
      failure_ = {
          fmt::format("cannot list {} at {}: {}", kind.plural, options_.api_server.server, reply.message())};
    }
  } else {
    return true;
  }
  give_up_.set_by(loop_.now() + kTimeToGatherRefusals);
  return false;
}

void Shadow::give_up() {
  std::vector<std::string> rights;
  for (auto& [verb, resources] : forbidden_) {
    std::ranges::sort(resources);
    rights.push_back(verb + " " + join(resources, ", "));
  }
  if (!rights.empty()) {
    failure_ = {fmt::format("this user may not {}; shadow needs to list and watch them in all namespaces",
                            join(rights, "; nor "))};
  }
  phase_ = Phase::Finished;
}

void Shadow::changed(const Decoded& decoded) {
  const Object& object = *decoded.object;
  if (decoded.problem) {
    log_warning("Could not decode an object", {{"kind", info(object.kind).name},
                                               {"name", object.meta.key().text()},
                                               {"err", decoded.problem->cause}});
  }
  observe({.kind = object.kind,
           .key = object.meta.key(),
           .object = decoded.object,
           .unreadable = decoded.problem.has_value()});
}

void Shadow::deleted(Kind kind, const ObjectKey& key) { observe({.kind = kind, .key = key}); }

void Shadow::observe(Observation observation) {
  using enum Observation::Origin;
  if (phase_ == Phase::Finished) return;
  observation.at = loop_.now();
  if (!listed_.contains(observation.kind)) {
    observation.origin = FirstList;
  } else if (observation.kind == Kind::Pod && relisting_pods_) {
    observation.origin = Relist;
  }
  observed_.observe(std::move(observation));
  if (phase_ != Phase::Reading) return replay_.set_by(std::max(held_until_, loop_.now()));
  observed_.cluster().advance(loop_.wall_time());
  observed_.apply_next();
}

void Shadow::listing(Kind kind) {
  if (!listed_.contains(kind) || (kind != Kind::Pod && kind != Kind::Node)) return;
  observed_.note_loss(kind, loop_.now());
  relisting_pods_ |= kind == Kind::Pod;
}

void Shadow::listed(Kind kind) {
  relisting_pods_ &= kind != Kind::Pod;
  if (!listed_.insert(kind).second) observed_.note_loss(kind, loop_.now());
  if (phase_ != Phase::Reading || listed_.size() < watchers_.size()) return;
  phase_ = Phase::Watching;
  current_ = true;
  started_ = loop_.wall_time();
  start_ = last_up_ = last_check_ = last_trim_ = loop_.now();
  tick_.set_soon();
}

void Shadow::finish() {
  if (phase_ == Phase::Reading) {
    failure_ = {"stopped before the cluster had been read"};
    phase_ = Phase::Finished;
  } else if (phase_ == Phase::Watching) {
    phase_ = Phase::Finishing;
    end_ = loop_.now() + kTimeForLastBindings;
    deadline_ = loop_.now() + kLongestFinish;
  } else if (phase_ == Phase::Finishing) {
    deadline_ = loop_.now();
    end_ = std::min(end_, deadline_);
  }
}

void Shadow::tick() {
  if (phase_ == Phase::Finished) return;
  tick_.set_after(kShadowTick);
  const Instant now = loop_.now();
  if (phase_ == Phase::Watching && options_.duration && now - start_ >= *options_.duration) finish();
  replay();
  if (now - last_trim_ >= kBetweenTrims) {
    last_trim_ = now;
    observed_.trim(options_.max_lag);
  }
  const Instant shown = observed_.ahead().empty() ? loop_.now() : observed_.ahead().front().at;
  if (current_ && !relisting_pods_) {
    for (ShadowDifference& each : left_pending_.step(shown)) {
      ++counts_.left_pending;
      keep(std::move(each));
    }
  }
  const bool is_waiting = current_ && now < deadline_ && left_pending_.is_deciding(end_);
  if (shown > end_ && !is_waiting && !give_up_.is_set()) phase_ = Phase::Finished;
}

void Shadow::check_watches() {
  const Instant now = loop_.now();
  const Duration down = now - last_up_;
  const bool is_up = std::ranges::all_of(watchers_, &Watcher::is_current);
  if (!current_ || (!is_up && down > kBriefInterruption)) {
    interrupted_ += std::min(now, end_) - std::min(current_ ? last_up_ : last_check_, end_);
    observed_.note_interruption(last_up_, now + std::min(down, kLongestRecovery));
    current_ = is_up;
  }
  if (is_up) last_up_ = now;
  last_check_ = now;
}

void Shadow::replay() {
  if (phase_ == Phase::Finished) return;
  check_watches();
  observed_.cluster().advance(loop_.wall_time());
  const Instant until = loop_.now() + kLongestReplay;
  while (!observed_.ahead().empty()) {
    if (loop_.now() >= until) return replay_.set_soon();
    if (!judge_next()) return replay_.set(held_until_);
    left_pending_.note(observed_.ahead().front());
    observed_.apply_next();
  }
}

bool Shadow::judge_next() {
  const Observation& next = observed_.ahead().front();
  const WaitingPod* waiting = observed_.bound_by(next);
  if (waiting == nullptr) return true;
  Engine* engine = engine_of(*waiting->pod);
  const Instant now = loop_.now();
  if (next.at > end_) return true;
  if (engine == nullptr) {
    ++counts_.other_schedulers;
  } else if (now >= deadline_ || observed_.ahead().size() > kMostAhead) {
    count(next.key, {ShadowVerdict::Unsure, ShadowDoubt::NotJudged});
  } else {
    if (now < held_until_) return false;
    const BindingComparison comparison{observed_, *engine, options_.max_lag, is_extended(*waiting->pod)};
    BindingVerdict first = first_verdict(comparison);
    held_until_ = next.at + time_to_confirm(first, options_.max_lag);
    if (now < held_until_) return false;
    count(next.key, confirm_verdict(comparison, std::move(first)));
  }
  held_until_ = Instant::min();
  return true;
}

void Shadow::count(const ObjectKey& pod, BindingVerdict verdict) {
  if (verdict.verdict == ShadowVerdict::Agreed) {
    ++counts_.agreed;
  } else if (verdict.verdict == ShadowVerdict::Unsure) {
    ++counts_.doubts.at(static_cast<size_t>(verdict.doubt));
  } else {
    ++(verdict.verdict == ShadowVerdict::Outscored ? counts_.outscored : counts_.infeasible);
    Set<std::string_view> plugins;
    for (const ExplainedReason& each : verdict.bound.reasons) {
      if (plugins.insert(each.plugin).second) ++counts_.broken_rules[each.plugin];
    }
    keep({verdict.verdict, {}, pod, std::move(verdict.bound), std::move(verdict.preferred)});
  }
}

void Shadow::keep(ShadowDifference difference) {
  const bool of_binding = difference.verdict != ShadowVerdict::LeftPendingButFits;
  difference.time =
      loop_.wall_time() - (of_binding ? loop_.now() - observed_.ahead().front().at : Duration());
  options_.on_difference(difference);
  const std::vector<ExplainedReason>& reasons = difference.bound.reasons;
  std::deque<ShadowDifference>& sort =
      differences_[{difference.verdict, reasons.empty() ? std::string() : reasons.front().plugin}];
  sort.push_back(std::move(difference));
  if (sort.size() > kMostOfASort) sort.pop_front();
}

Engine* Shadow::engine_of(const Pod& pod) const {
  const auto found =
      std::ranges::find(options_.profiles, pod.spec->scheduler_name.view(), &Profile::scheduler_name);
  return found == options_.profiles.end() ? nullptr : engines_[found - options_.profiles.begin()].get();
}

bool Shadow::is_extended(const Pod& pod) const {
  return std::ranges::any_of(options_.extenders, [&pod](const ExtenderSettings& each) {
    return each.decides() && each.manages(*pod.spec);
  });
}

Duration Shadow::watched() const {
  return phase_ == Phase::Reading ? Duration() : std::min(loop_.now(), end_) - start_;
}

ShadowFindings Shadow::findings() const {
  using enum ShadowVerdict;
  ShadowFindings found{
      .started = started_, .watched = watched(), .interrupted = interrupted_, .counts = counts_};
  for (const Profile& profile : options_.profiles) found.scheduler_names.push_back(profile.scheduler_name);
  for (const ShadowVerdict verdict : {Infeasible, LeftPendingButFits, Outscored}) {
    const auto first = std::ssize(found.differences);
    for (const auto& [sort, kept] : differences_) {
      if (sort.first == verdict) found.differences.insert(found.differences.end(), kept.begin(), kept.end());
    }
    std::ranges::stable_sort(found.differences.begin() + first, found.differences.end(), {},
                             &ShadowDifference::time);
  }
  return found;
}

}  // namespace berth::live
