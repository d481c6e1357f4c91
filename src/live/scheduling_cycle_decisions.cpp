// The scheduling cycle's half that decides.
#include "base/log.h"
#include "cluster/devices/pod_claims.h"
#include "live/scheduling_cycle.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

// The loop also has to read the network.
constexpr Duration kLongestRun = 5ms;
constexpr int kMostPerRun = 256;
// Costly pods get at most a fifth of the time.
constexpr int kPauseAfterCostly = 4;

}  // namespace

Duration time_of_steps(uint64_t steps) {
  constexpr std::chrono::nanoseconds kPerStep{10};
  return std::chrono::duration_cast<Duration>(kPerStep * steps);
}

uint64_t digest_of_reasons(const Failure& failure) {
  uint64_t digest = hash_of(failure.preemption.outcome) + hash_of(failure.remark);
  for (const Tally* tally : {&failure.rejections, &failure.preemption.obstacles}) {
    for (const Tally::Entry& entry : tally->entries())
      digest += mix(hash_of(entry.reason.code->message), entry.reason.subject.hash());
  }
  return digest;
}

PodPtr with_nomination(const PodPtr& pod, const Symbol& node) {
  if (pod->status.nominated_node == node) return pod;
  auto copy = std::make_shared<Pod>(*pod);
  copy->status.nominated_node = node;
  return copy;
}

void SchedulingCycle::wake_for(const RecentChanges& recent, Instant now) {
  if (!gangs_.empty()) {
    for (const GangKey& gang : recent.gangs) gangs_.wake(gang, now);
    gangs_.wake(recent.types, now);
  }
  if (recent.types == 0) return;
  const auto helps = [&](const PodPtr& pod, const QueueingHint& hint) {
    Engine* engine = engine_for(*pod);
    return engine == nullptr || could_help(cluster(), *engine, recent, pod, hint);
  };
  queue_.wake(recent.types, helps, now);
}

void SchedulingCycle::run() {
  const Instant start = loop_.now();
  cache_.advance(loop_.wall_time());
  for (int count = 0; count < kMostPerRun; ++count) {
    const Instant now = loop_.now();
    if (const RecentChanges recent = cache_.take_changes(); !paused_) wake_for(recent, now);
    if (!may_decide()) break;
    if (QueuedGang* gang = gangs_.empty() ? nullptr : gangs_.pop(now, queue_.next_priority(now))) {
      attempt_gang(*gang);
    } else if (const QueuedPod* next = queue_.pop(now)) {
      attempt(PodPtr(next->pod), next->effort);
    } else {
      break;
    }
    run_.set_soon();
    if (loop_.now() - start >= kLongestRun) break;
  }
  // Its holder may have gone, or have become incomplete.
  if (cluster().gang_hold()) {
    if (const QueuedGang* holder = gang_holder(); holder == nullptr || !may_keep_hold(*holder)) review_hold();
  }
  if (may_decide()) run_.set_by(next_due());
  queue_.report_sizes();
  metrics_.set_cache_size(static_cast<size_t>(cluster().nodes().count()), cluster().pods().size(),
                          binder_.size());
}

void SchedulingCycle::attempt(const PodPtr& pod, Effort effort) {
  Engine* engine = engine_for(*pod);
  if (engine == nullptr) return pod_changed(pod);
  if (joins_gang(pod)) return;
  const PodPtr nominated = with_nomination(pod, cache_.nomination(pod->meta.key()));
  std::vector<Extender*> deciding = extenders_.deciding(*pod);
  // Extenders hear of a heavy pod only once it has proved to be within its budget.
  if (deciding.empty() || is_heavy(*pod)) {
    const Instant start = loop_.now();
    const uint64_t steps = cluster().work().steps();
    const Decision decision = engine->decide(nominated, effort);
    const bool over_budget = decision.failure && decision.failure->over_budget;
    if (effort == Effort::Full) {
      const Duration counted = time_of_steps(cluster().work().steps() - steps);
      queue_.pause_costly(loop_.now() + kPauseAfterCostly * std::max(counted, loop_.now() - start));
    } else if (over_budget) {
      return queue_.defer(pod->meta.key());
    }
    if (deciding.empty() || over_budget) {
      note_attempt(*pod, decision, start);
      return conclude(pod, decision);
    }
  }
  Consultation::Setting setting{loop_,
                                cluster(),
                                *engine,
                                extenders_.objects(),
                                std::move(deciding),
                                profiles_[profile_of(*pod)].percentage_of_nodes};
  consultation_ = std::make_unique<Consultation>(
      std::move(setting), nominated, [this](const Result<Decision>& decision) { consulted(decision); });
}

void SchedulingCycle::consulted(const Result<Decision>& decision) {
  const std::unique_ptr<Consultation> ended = std::move(consultation_);
  const QueuedPod& queued = *queue_.find(ended->pod().meta.key());
  run_.set_soon();
  if (!is_alike_to_schedule(ended->pod(), *queued.pod)) return queue_.retry(queued.pod->meta.key());
  if (joins_gang(queued.pod)) return;
  if (!decision) return fail_attempt(queued, decision.error().cause);
  note_attempt(*queued.pod, *decision, queued.popped);
  conclude(PodPtr(queued.pod), *decision);
}

void SchedulingCycle::abandon_consultation() {
  if (const std::unique_ptr<Consultation> ended = std::move(consultation_))
    queue_.retry(ended->pod().meta.key());
}

void SchedulingCycle::note_attempt(const Pod& pod, const Decision& decision, Instant start) {
  if (decision.failure && (decision.failure->gated || decision.failure->error)) return;
  const Duration took = loop_.now() - start;
  const std::string_view profile = pod.spec->scheduler_name.view();
  metrics_.algorithm_ran(took);
  // The engine's steps are too short to be timed apart.
  metrics_.extension_point_ran(profile, "Filter", decision.failure ? "Unschedulable" : "Success", took);
  if (decision.failure) metrics_.attempt_ended(profile, AttemptResult::Unschedulable, took);
  DecisionRecord record =
      record_decision(loop_.wall_time(), *engine_for(pod), decision, cluster().nodes().count());
  record.with_extenders = !extenders_.deciding(pod).empty();
  on_record_(std::move(record));
}

void SchedulingCycle::conclude(const PodPtr& pod, const Decision& decision) {
  const ObjectKey key = pod->meta.key();
  if (const std::optional<Failure>& failure = decision.failure) {
    // As behind a scheduling gate, the pod is told nothing.
    if (failure->gated) return queue_.park(key, hint_of(cluster(), pod, *failure), loop_.now());
    return failure->error ? fail_attempt(*queue_.find(key), decision.message()) : refuse(pod, decision);
  }
  Placement placement{pod, decision.placement.node, decision.placement.volumes, decision.placement.devices};
  status_.forget(key);
  queue_.placed(key);
  cache_.assume(placement);
  binder_.start(std::move(placement), profiles_.at(profile_of(*pod)).profile.bind_timeout);
}

void SchedulingCycle::refuse(const PodPtr& pod, const Decision& decision) {
  const Failure& failure = *decision.failure;
  const std::optional<Symbol> nomination = decision.nomination();
  const bool renominated = nomination && *nomination != cache_.nomination(pod->meta.key());
  if (nomination) cache_.nominate(pod, *nomination);
  // A new node would not help a pod that is over its budget, so autoscalers must not take it for
  // unschedulable.
  const Symbol& reason = failure.over_budget ? scheduler_error_reason() : unschedulable_reason();
  if (queue_.is_news(pod->meta.key(), digest_of_reasons(failure), loop_.now()) || renominated)
    report_failure(pod, {reason, decision.message(), nomination});
  release_claims(*pod, failure);
  QueueingHint hint = hint_of(cluster(), pod, failure);
  if (failure.preemption.outcome != Preemption::Outcome::NotTried) metrics_.preemption_attempted();
  if (failure.preemption.outcome == Preemption::Outcome::Planned)
    return preempt(pod, failure.preemption, std::move(hint));
  queue_.park(pod->meta.key(), std::move(hint), loop_.now());
}

// A reservation that an earlier attempt left would keep its devices from all others. No preemption frees
// them, and a preemptor would take them for a victim's, and wait.
void SchedulingCycle::release_claims(const Pod& pod, const Failure& failure) {
  for (const ResourceClaimPtr& claim : resource_claims_of(cluster().objects(), pod)) {
    if (claim == failure.deallocate || claim->is_reserved_for(pod.meta))
      binder_.devices().unreserve(pod.meta, claim->meta.key(), true);
  }
}

std::optional<std::vector<PodPtr>> SchedulingCycle::clear_the_way(std::span<const PodPtr> displaced,
                                                                  std::span<const Victim> victims) {
  for (const PodPtr& other : displaced) {
    cache_.nominate(other, {});
    if (const QueuedPod* queued = queue_.find(other->meta.key()))
      status_.write(queued->pod, {.nominated_node = Symbol()});
  }
  // A victim that is only assumed may never get there. It is recalled if it can be, and else awaited. To
  // recall one member of a gang may recall the others.
  std::vector<PodPtr> bound;
  std::vector<ObjectKey> assumed;
  for (const Victim& victim : victims) {
    const ObjectKey key = victim.pod->meta.key();
    binder_.holds(key) ? assumed.push_back(key) : bound.push_back(victim.pod);
  }
  bool awaits = false;
  for (const ObjectKey& key : assumed) awaits |= binder_.holds(key) && !binder_.recall(key);
  if (awaits) return std::nullopt;
  metrics_.victims_chosen(bound.size());
  return bound;
}

void SchedulingCycle::preempt(const PodPtr& pod, const Preemption& plan, QueueingHint hint) {
  const ObjectKey key = pod->meta.key();
  std::optional<std::vector<PodPtr>> victims = clear_the_way(plan.displaced, plan.victims);
  if (!victims) return queue_.back_off(key, loop_.now());
  if (log_enabled(1))
    log_info("Preempting", {{"pod", key.text()}, {"node", plan.node}, {"victims", victims->size()}});
  preemptor_.start(pod, std::move(*victims), [this, key, kept = std::move(hint)](const Result<>& outcome) {
    run_.set_soon();
    if (outcome) return queue_.park(key, kept, loop_.now());
    log_warning("Could not preempt", {{"pod", key.text()}, {"err", outcome.error().cause}});
    queue_.back_off(key, loop_.now());
  });
}

void SchedulingCycle::report_failure(const PodPtr& pod, StatusChange change) {
  if (log_enabled(2))
    log_info("Unable to schedule pod", {{"pod", pod->meta.key().text()}, {"err", change.message}});
  events_.failed(pod, change.message);
  status_.write(pod, std::move(change));
}

void SchedulingCycle::bound(const Placement& placement) {
  const ObjectKey key = placement.pod->meta.key();
  if (log_enabled(2))
    log_info("Successfully bound pod to node", {{"pod", key.text()}, {"node", placement.node}});
  events_.scheduled(placement.pod, placement.node);
  const QueuedPod& queued = *queue_.find(key);
  const Instant now = loop_.now();
  const std::string_view profile = placement.pod->spec->scheduler_name.view();
  metrics_.extension_point_ran(profile, "Bind", "Success", now - queued.popped);
  metrics_.attempt_ended(profile, AttemptResult::Scheduled, now - queued.popped);
  metrics_.pod_scheduled(queued.attempts, now - queued.first_queued);
}

void SchedulingCycle::released(const ObjectKey& key, const std::string& error) {
  const QueuedPod& queued = *queue_.find(key);
  const PodPtr pod = queued.pod;
  run_.set_soon();
  const PodInfo* assumed = cluster().pods().find(key);
  const Symbol node = assumed != nullptr ? cluster().nodes().name(assumed->node) : Symbol();
  cache_.forget(key);
  if (error.empty() || paused_) {
    cache_.nominate(pod, pod->status.nominated_node);
    return queue_.retry(key);
  }
  fail_attempt(queued, error);
  member_failed(pod, node);
}

void SchedulingCycle::fail_attempt(const QueuedPod& queued, const std::string& error) {
  const PodPtr pod = queued.pod;
  const ObjectKey key = pod->meta.key();
  cache_.nominate(pod, {});
  log_warning("Could not schedule a pod", {{"pod", key.text()}, {"err", error}});
  metrics_.attempt_ended(pod->spec->scheduler_name.view(), AttemptResult::Error, loop_.now() - queued.popped);
  on_record_(record_error(loop_.wall_time(), *pod, error));
  report_failure(pod, {scheduler_error_reason(), error, Symbol()});
  queue_.back_off(key, loop_.now());
}

}  // namespace berth::live
