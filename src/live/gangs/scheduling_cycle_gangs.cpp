// The scheduling cycle's part that decides about gangs. Their members stand aside in the pods' queue until
// the gang has its minimum.
#include "base/format.h"
#include "base/log.h"
#include "base/text.h"
#include "cluster/devices/pod_claims.h"
#include "live/scheduling_cycle.h"

namespace berth::live {
namespace {

using GangResult = GangDecision::Outcome;

// A gang's pods come within moments of each other, and each would else be told of all that follow.
constexpr Duration kTimeToGather = std::chrono::seconds(1);
// Where only the figures have changed, all waiting members together get about 20 new messages a second.
constexpr Duration kBetweenMessages = std::chrono::milliseconds(50);
// For a gang that could hold nothing.
constexpr Duration kBetweenHoldPlans = std::chrono::seconds(30);

// Longer than a woken pod's backoff.
constexpr Duration kBetweenHolds = std::chrono::seconds(15);

GangState state_after(const GangDecision& decision) {
  if (decision.outcome == GangResult::NoGroup || decision.outcome == GangResult::Incomplete)
    return GangState::Incomplete;
  if (decision.outcome == GangResult::Preempts || decision.outcome == GangResult::VictimsLeaving)
    return GangState::Preempting;
  return decision.present > 0 ? GangState::Broken : GangState::Unschedulable;
}

// Its own members and its PodGroup wake it in any case.
ClusterEvents events_awaited_after(const GangDecision& decision) {
  using enum ClusterEvent;
  if (state_after(decision) == GangState::Incomplete || decision.outcome == GangResult::OverBudget) return 0;
  if (!decision.is_uniform) return kAllEvents;
  ClusterEvents events = events_of({NodeChanged, NodeRemoved, PodLeft, Devices, DeviceClaim, Storage});
  if (const std::optional<Failure>& failure = decision.refusal.failure) {
    for (const Tally::Entry& entry : failure->rejections.entries()) events |= entry.reason.code->wake.events;
  }
  return events;
}

bool is_filtered_by(const std::vector<Extender*>& extenders) {
  return std::ranges::any_of(extenders, [](const Extender* each) {
    return !each->settings().filter_verb.empty() && !each->settings().ignorable;
  });
}

}  // namespace

void SchedulingCycle::group_changed(Kind kind, const ObjectKey& key) {
  const GangKey gang{key.ns, {key.name, kind}};
  if (kind == Kind::VolcanoPodGroup) volcano_.group_changed(key);
  if (QueuedGang* queued = gangs_.find(gang)) queued->has_members_aside = true;
  gangs_.wake(gang, loop_.now());
}

void SchedulingCycle::succeeded_changed(const ObjectKey& key, const Pod* pod) {
  cache_.set_succeeded(key, pod);
  run_.set_soon();
}

bool SchedulingCycle::joins_gang(const PodPtr& pod) {
  if (pod->spec->gang.empty()) return false;
  QueuedGang& gang = *gangs_.find(gang_of(*pod));
  // If others stand aside, the gang's own attempt looks at them all, once.
  const bool is_whole =
      is_placed_alone(cluster(), pod) ||
      (!gang.has_members_aside && cluster().gangs().standing(gang.key, members_to_place(gang)).is_whole());
  if (is_whole && !binder_.is_gathering(gang.key)) return false;
  queue_.set_aside(pod->meta.key());
  gang.has_members_aside = true;
  gangs_.wake(gang.key, loop_.now());
  return true;
}

// Only succeeded members make their number matter for a single pod.
std::vector<PodPtr> SchedulingCycle::members_to_place(const QueuedGang& gang, Members which) {
  std::vector<PodPtr> pods;
  const GangIndex& index = cluster().gangs();
  if (which == Members::ForStanding && index.most_present(gang.key) == std::ssize(index.placed(gang.key)))
    return pods;
  pods.reserve(gang.members.size());
  for (const auto& [name, priority] : gang.members) {
    const ObjectKey key{gang.key.ns, name};
    const PodPtr& pod = queue_.find(key)->pod;
    const bool is_consulted = consultation_ && consultation_->pod().meta.key() == key;
    if (!binder_.holds(key) && !is_consulted && engine_for(*pod) != nullptr)
      pods.push_back(with_nomination(pod, cache_.nomination(key)));
  }
  return pods;
}

void SchedulingCycle::attempt_gang(QueuedGang& gang) {
  if (binder_.is_gathering(gang.key) || preemptor_.is_at_work_for(gang.preemptor)) return;
  const GangStanding standing = cluster().gangs().standing(gang.key, members_to_place(gang));
  if (standing.is_whole()) return release_members(gang);
  if (waits_for_members(gang, standing)) return;

  const Instant start = loop_.now();
  const uint64_t steps = cluster().work().steps();
  const std::vector<PodPtr> members = members_to_place(gang, Members::All);
  if (members.empty()) return;
  gang.has_members_aside = true;
  for (const PodPtr& pod : members) queue_.set_aside(pod->meta.key());
  if (refuses_for_extenders(gang, members)) return;

  // A hold keeps out only those that rank behind it.
  const QueuedGang* holder = gang_holder();
  const GangDecision decision =
      cache_.decide_gang([this](const Pod& pod) -> Engine& { return *engine_for(pod); }, gang.key, members,
                         holder != nullptr && holder->rank < gang.rank);
  const Duration took = loop_.now() - start;
  metrics_.gang_tried(decision.outcome == GangResult::Placed, took);
  if (decision.outcome == GangResult::Placed) return bind_gang(gang, decision);
  gangs_.set_state(gang, state_after(decision));
  gangs_.pause(gang, std::max(took, time_of_steps(cluster().work().steps() - steps)), holder == &gang,
               loop_.now());
  refuse_gang(gang, members, decision);
}

// Where too few pods exist even at best, that is known without a look at them.
bool SchedulingCycle::waits_for_members(QueuedGang& gang, const GangStanding& standing) {
  const bool is_short =
      standing.group == nullptr ||
      std::ssize(gang.members) < standing.minimum() - cluster().gangs().most_present(gang.key);
  const Instant now = loop_.now();
  if (is_short && !gang.has_nominations) {
    gangs_.set_state(gang, GangState::Incomplete);
    if (!gang.tells_of_absence) gang.tells_of_absence = now + kTimeToGather;
    if (now < *gang.tells_of_absence) {
      gangs_.park(gang, 0, *gang.tells_of_absence);
      return true;
    }
  }
  gang.tells_of_absence.reset();
  return false;
}

void SchedulingCycle::release_members(QueuedGang& gang) {
  gangs_.set_state(gang, std::nullopt);
  gang.waiting_since = loop_.now();
  if (!std::exchange(gang.has_members_aside, false)) return;
  for (const auto& [name, priority] : gang.members) queue_.bring_back({gang.key.ns, name});
}

// An extender must be asked about one pod at a time, and takes each answer as given.
bool SchedulingCycle::refuses_for_extenders(QueuedGang& gang, std::span<const PodPtr> members) {
  if (std::ranges::none_of(members,
                           [this](const PodPtr& pod) { return is_filtered_by(extenders_.deciding(*pod)); }))
    return false;
  const std::string message = fmt::format(
      "gang {} is not placed: an extender filters its pods' nodes, and cannot be asked about a gang",
      gang.key.gang.name);
  gangs_.set_state(gang, GangState::Incomplete);
  gangs_.pause(gang, {}, false, loop_.now());
  for (const PodPtr& pod : members) tell_member(*pod, {scheduler_error_reason(), message, Symbol()});
  return true;
}

void SchedulingCycle::bind_gang(QueuedGang& gang, const GangDecision& decision) {
  const Instant now = loop_.now();
  if (log_enabled(2))
    log_info("Placing a gang", {{"gang", gang.key.group().text()}, {"pods", decision.placements.size()}});
  metrics_.gang_placed(now - std::exchange(gang.waiting_since, now));
  gangs_.set_state(gang, std::nullopt);
  gang.told = {};
  gang.hold_ends.reset();
  gang.has_nominations = false;
  review_hold();

  std::vector<std::pair<Placement, Duration>> bindings;
  for (Placement placement : decision.placements) {
    const ObjectKey key = placement.pod->meta.key();
    placement.pod = queue_.take(key, now).pod;
    on_record_(record_member(loop_.wall_time(), {.placement = placement}, cluster().nodes().count()));
    status_.forget(key);
    queue_.placed(key);
    cache_.assume(placement);
    const Duration timeout = profiles_.at(profile_of(*placement.pod)).profile.bind_timeout;
    bindings.emplace_back(std::move(placement), timeout);
  }
  binder_.start_gang(gang.key, std::move(bindings));
}

void SchedulingCycle::refuse_gang(QueuedGang& gang, std::span<const PodPtr> members,
                                  const GangDecision& decision) {
  Map<Symbol, Symbol> nominations;
  for (const Placement& each : decision.placements) nominations[each.pod->meta.name] = each.node;
  const bool keeps_nominations = decision.outcome == GangResult::VictimsLeaving;
  gang.has_nominations = keeps_nominations || !nominations.empty();
  review_hold();

  const std::string& message = message_for(gang, decision);
  // A new node would not help a gang that is over its budget.
  const Symbol& reason =
      decision.outcome == GangResult::OverBudget ? scheduler_error_reason() : unschedulable_reason();
  for (const PodPtr& pod : members) {
    if (engine_for(*pod)->is_gated(*pod)) continue;
    const Symbol* planned = lookup(nominations, pod->meta.name);
    const Symbol node = keeps_nominations    ? pod->status.nominated_node
                        : planned != nullptr ? *planned
                                             : Symbol();
    if (tell_member(*pod, {reason, message, node})) record_refused_member(pod, decision, message);
    // A gang that waits holds no devices either.
    for (const ResourceClaimPtr& claim : resource_claims_of(cluster().objects(), *pod)) {
      const bool is_in_the_way = decision.refusal.failure && decision.refusal.failure->deallocate == claim;
      if (is_in_the_way || claim->is_reserved_for(pod->meta))
        binder_.devices().unreserve(pod->meta, claim->meta.key(), true);
    }
  }
  gangs_.park(gang, events_awaited_after(decision), loop_.now() + queue_.max_unschedulable());
  if (decision.has_tried_preemption) metrics_.preemption_attempted();
  if (decision.outcome == GangResult::Preempts) preempt_for_gang(gang, decision);
}

// A change in its figures alone is told only now and then.
const std::string& SchedulingCycle::message_for(QueuedGang& gang, const GangDecision& decision) {
  const Instant now = loop_.now();
  const GangHold* hold = gang_holder() == &gang ? cluster().gang_hold().get() : nullptr;
  const int outcome = 2 * static_cast<int>(decision.outcome) + (hold != nullptr ? 1 : 0);
  const uint64_t digest =
      mix(hash_of(std::array{decision.minimum, decision.present, decision.waiting, decision.fit}),
          decision.refusal.failure ? digest_of_reasons(*decision.refusal.failure) : 0);
  QueuedGang::Told& told = gang.told;
  if (outcome == told.outcome && digest == told.digest) return told.message;
  if (outcome == told.outcome && now < told.next) {
    gangs_.park(gang, 0, told.next);
    return told.message;
  }
  const Duration pause = kBetweenMessages * static_cast<int64_t>(gangs_.members());
  told = {outcome, digest, decision.message(), now + std::min(pause, queue_.max_unschedulable())};
  if (hold != nullptr) {
    const Time end = loop_.wall_time() + (*gang.hold_ends - now);
    told.message += fmt::format(" It holds room on {} until {}.", counted(std::ssize(hold->rooms), "node"),
                                format_time(std::chrono::floor<std::chrono::seconds>(end)));
  }
  return told.message;
}

bool SchedulingCycle::tell_member(const Pod& member, StatusChange change) {
  const ObjectKey key = member.meta.key();
  const PodPtr pod = queue_.find(key)->pod;
  const bool renominated = *change.nominated_node != cache_.nomination(key);
  if (renominated) cache_.nominate(pod, *change.nominated_node);
  if (!queue_.is_news(key, hash_of(change.message), loop_.now()) && !renominated) return false;
  report_failure(pod, std::move(change));
  return true;
}

void SchedulingCycle::record_refused_member(const PodPtr& pod, const GangDecision& decision,
                                            const std::string& message) {
  Decision own{.placement = {pod}, .failure = decision.refusal.failure.value_or(Failure())};
  own.failure->of_gang = message;
  on_record_(record_member(loop_.wall_time(), own, cluster().nodes().count()));
}

void SchedulingCycle::preempt_for_gang(QueuedGang& gang, const GangDecision& decision) {
  std::optional<std::vector<PodPtr>> victims = clear_the_way(decision.displaced, decision.victims);
  if (!victims) return back_off(gang);
  const PodPtr preemptor = decision.placements.front().pod;
  gang.preemptor = preemptor->meta.key();
  if (log_enabled(1))
    log_info("Preempting", {{"gang", gang.key.group().text()}, {"victims", victims->size()}});
  preemptor_.start(preemptor, std::move(*victims), [this, key = gang.key](const Result<>& outcome) {
    run_.set_soon();
    if (!outcome)
      log_warning("Could not preempt", {{"gang", key.group().text()}, {"err", outcome.error().cause}});
    if (QueuedGang* same = gangs_.find(key); same != nullptr && !outcome) back_off(*same);
    gangs_.wake(key, loop_.now());
  });
}

void SchedulingCycle::back_off(QueuedGang& gang) {
  gang.not_before = loop_.now() + queue_.backoff_after(++gang.errors);
  gangs_.wake(gang.key, loop_.now());
}

// The member keeps its room while the gang backs off, if others of the gang may have been bound.
void SchedulingCycle::member_failed(const PodPtr& pod, const Symbol& node) {
  QueuedGang* gang = pod->spec->gang.empty() ? nullptr : gangs_.find(gang_of(*pod));
  if (gang == nullptr || is_placed_alone(cluster(), pod)) return;
  if (loop_.now() >= gang->not_before) back_off(*gang);
  if (cluster().gangs().placed(gang->key).empty()) return;
  cache_.nominate(pod, node);
  gang->has_nominations = true;
}

QueuedGang* SchedulingCycle::gang_holder() {
  return cluster().gang_hold() ? gangs_.find(cluster().gang_hold()->gang) : nullptr;
}

// The first blocked gang that could use it has the hold, for one turn at a time.
void SchedulingCycle::review_hold() {
  if (hold_time_ <= Duration() || (gangs_.blocked().empty() && !cluster().gang_hold())) return;
  const Instant now = loop_.now();
  QueuedGang* holder = gang_holder();
  if (cluster().gang_hold() && (holder == nullptr || !may_keep_hold(*holder))) {
    // Else two gangs could take turns at the same room for ever.
    if (holder != nullptr && now >= holder->hold_ends.value_or(Instant::max()))
      next_hold_plan_ = now + std::min(hold_time_, kBetweenHolds);
    set_hold(nullptr);
    holder = nullptr;
  }
  if (holder != nullptr) hold_review_.set_by(*holder->hold_ends);
  if (now < next_hold_plan_) return hold_review_.set_by(next_hold_plan_);

  for (const auto& [rank, gang] : gangs_.blocked()) {
    if (gang == holder) return;
    if (gang->hold_ends && now >= *gang->hold_ends)
      gang->may_hold_from = *std::exchange(gang->hold_ends, {}) + hold_time_;
    if (now >= gang->may_hold_from) return plan_hold(*gang);
    hold_review_.set_by(gang->may_hold_from);
  }
}

// A holder that has been placed, or whose members have all been made anew, has no turn.
bool SchedulingCycle::may_keep_hold(const QueuedGang& holder) {
  if (!gangs_.blocked().contains(holder.rank) || loop_.now() >= holder.hold_ends.value_or(Instant::min()))
    return false;
  const NodeTable& nodes = cluster().nodes();
  if (held_nodes_version_ == nodes.version()) return true;
  const bool are_as_planned = std::ranges::all_of(held_nodes_, [&nodes](const NodePtr& then) {
    const NodeId now = nodes.find(then->meta.name);
    return now != kNoNode && is_alike_to_filters(*then, nodes[now]);
  });
  if (are_as_planned) held_nodes_version_ = nodes.version();
  return are_as_planned;
}

void SchedulingCycle::plan_hold(QueuedGang& gang) {
  constexpr int kPausePerCost = 20;
  const Instant start = loop_.now();
  const uint64_t steps = cluster().work().steps();
  GangHoldPtr hold = cache_.plan_gang_hold([this](const Pod& pod) -> Engine& { return *engine_for(pod); },
                                           gang.key, members_to_place(gang, Members::All));
  const Instant now = loop_.now();
  const Duration pause =
      kPausePerCost * std::max(now - start, time_of_steps(cluster().work().steps() - steps));
  next_hold_plan_ = now + pause;
  hold_review_.set_by(next_hold_plan_);
  if (!hold) {
    gang.may_hold_from = now + std::max(kBetweenHoldPlans, 4 * pause * std::ssize(gangs_.blocked()));
    return;
  }
  if (!gang.hold_ends) gang.hold_ends = now + hold_time_;
  if (log_enabled(1))
    log_info("Holding room for a gang", {{"gang", gang.key.group().text()}, {"nodes", hold->rooms.size()}});
  set_hold(std::move(hold));
  metrics_.gang_hold_began();
}

// Both the last holder and the next have something new to tell.
void SchedulingCycle::set_hold(GangHoldPtr hold) {
  for (const GangHoldPtr& each : {cluster().gang_hold(), hold}) {
    if (each) gangs_.wake(each->gang, loop_.now());
  }
  held_nodes_.clear();
  for (const GangHold::Room& room : hold ? std::span(hold->rooms) : std::span<const GangHold::Room>())
    held_nodes_.push_back(cluster().nodes().object(cluster().nodes().find(room.node)));
  metrics_.set_held_nodes(held_nodes_.size());
  cache_.set_gang_hold(std::move(hold));
  run_.set_soon();
}

}  // namespace berth::live
