#include "live/gangs/gang_queue.h"

namespace berth::live {
namespace {

uint64_t arrival_of(const QueuedGang& gang) { return std::get<uint64_t>(gang.rank); }

bool lacks_only_room(std::optional<GangState> state) {
  return state == GangState::Unschedulable || state == GangState::Broken;
}

}  // namespace

void GangQueue::put(const Pod& pod, Instant now) {
  const ObjectKey key = pod.meta.key();
  if (const GangName* known = gang_of_.empty() ? nullptr : lookup(gang_of_, key)) {
    if (*known == pod.spec->gang) return;
    remove(key, now);
  }
  if (pod.spec->gang.empty()) return;
  std::unique_ptr<Entry>& slot = entries_[gang_of(pod)];
  if (!slot) {
    slot = std::make_unique<Entry>();
    slot->key = gang_of(pod);
    slot->rank = {true, 0, pod.meta.created, ++arrivals_};
    slot->waiting_since = now;
    ++gangs_of_kind_[pod.spec->gang.kind];
  }
  gang_of_[key] = pod.spec->gang;
  slot->members[key.name] = pod.priority();
  count_priority(*slot, pod.priority(), 1);
  wake(*slot, now);
}

void GangQueue::remove(const ObjectKey& pod, Instant now) {
  const GangName* name = gang_of_.empty() ? nullptr : lookup(gang_of_, pod);
  if (name == nullptr) return;
  const GangKey key{pod.ns, *name};
  gang_of_.erase(pod);
  Entry& entry = *entries_.at(key);
  count_priority(entry, entry.members.extract(pod.name).mapped(), -1);
  if (!entry.members.empty()) return wake(entry, now);

  set_state(entry, std::nullopt);
  set_due(entry, std::nullopt);
  set_awaited(entry, 0);
  ready_.erase(entry.rank);
  if (--gangs_of_kind_[key.gang.kind] == 0) gangs_of_kind_.erase(key.gang.kind);
  entries_.erase(key);
}

void GangQueue::count_priority(Entry& entry, int32_t priority, int sign) {
  if ((entry.priorities[priority] += sign) == 0) entry.priorities.erase(priority);
}

QueuedGang* GangQueue::find(const GangKey& key) {
  const auto* slot = lookup(entries_, key);
  return slot != nullptr ? slot->get() : nullptr;
}

void GangQueue::rerank(Entry& entry) {
  QueuedGang::Rank rank = entry.rank;
  std::get<bool>(rank) = cluster_.gangs().placed(entry.key).empty();
  std::get<int64_t>(rank) = -int64_t{entry.priorities.begin()->first};
  if (rank == entry.rank) return;
  if (ready_.erase(entry.rank) > 0) ready_.emplace(rank, &entry);
  if (blocked_.erase(entry.rank) > 0) blocked_.emplace(rank, &entry);
  entry.rank = rank;
}

void GangQueue::wake(Entry& entry, Instant now) {
  rerank(entry);
  if (entry.is_ready) return;
  set_awaited(entry, 0);
  if (entry.not_before > now) return set_due(entry, entry.not_before);
  set_due(entry, std::nullopt);
  entry.is_ready = true;
  ready_.emplace(entry.rank, &entry);
}

void GangQueue::wake(const GangKey& key, Instant now) {
  if (const auto* slot = lookup(entries_, key)) wake(**slot, now);
}

void GangQueue::wake(ClusterEvents happened, Instant now) {
  for (size_t type = 0; type < kClusterEventCount; ++type) {
    while (((happened >> type) & 1U) != 0 && !parked_[type].empty())
      wake(*parked_[type].begin()->second, now);
  }
}

void GangQueue::wake_all(Instant now) {
  for (const auto& [key, entry] : entries_) {
    entry->not_before = Instant::min();
    entry->told = {};
    wake(*entry, now);
  }
}

QueuedGang* GangQueue::pop(Instant now, std::optional<int32_t> next_pod_priority) {
  while (!timers_.empty() && timers_.begin()->first.first <= now) wake(*timers_.begin()->second, now);
  if (ready_.empty()) return nullptr;
  Entry& entry = *ready_.begin()->second;
  if (!entry.has_started() && (now < next_turn_ || next_pod_priority > entry.priority())) return nullptr;
  ready_.erase(ready_.begin());
  entry.is_ready = false;
  return &entry;
}

void GangQueue::park(QueuedGang& gang, ClusterEvents events, Instant until) {
  auto& entry = static_cast<Entry&>(gang);
  if (entry.is_ready) return;
  set_awaited(entry, events);
  set_due(entry, std::min(until, entry.due.value_or(until)));
}

// A started gang's pause is as short as can be, since others may take its room meanwhile.
void GangQueue::pause(QueuedGang& gang, Duration cost, bool holds, Instant now) {
  using namespace std::chrono_literals;
  constexpr int kPausePerCost = 20;
  constexpr Duration kLeastCost = 100us;
  constexpr Duration kLeastPause = 100ms;
  constexpr Duration kLongestPause = 5min;
  // After one that is this costly, the other pods get most of the time, even if more such gangs are new.
  constexpr Duration kCostly = 10ms;
  constexpr int kPauseAfterCostly = 4;

  const auto broken = static_cast<int64_t>(in_state_[static_cast<size_t>(GangState::Broken)]);
  const int64_t rivals = holds ? 1 : std::max<int64_t>(std::ssize(blocked_), 1);
  const Duration length = gang.has_started()
                              ? kPausePerCost * cost * std::max<int64_t>(broken, 1)
                              : std::max(kLeastPause, kPausePerCost * std::max(cost, kLeastCost) * rivals);
  gang.not_before = now + std::min(length, kLongestPause);
  if (cost > kCostly) next_turn_ = now + kPauseAfterCostly * cost;
}

void GangQueue::set_state(QueuedGang& gang, std::optional<GangState> state) {
  if (state == gang.state) return;
  const auto count = [this](std::optional<GangState> each, int sign) {
    if (each) metrics_.set_waiting_gangs(*each, in_state_[static_cast<size_t>(*each)] += sign);
  };
  count(std::exchange(gang.state, state), -1);
  count(state, 1);
  if (lacks_only_room(state)) {
    blocked_.emplace(gang.rank, &gang);
  } else {
    blocked_.erase(gang.rank);
  }
}

Instant GangQueue::next_due() const {
  const Instant timer = timers_.empty() ? Instant::max() : timers_.begin()->first.first;
  if (ready_.empty()) return timer;
  return ready_.begin()->second->has_started() ? Instant::min() : std::min(timer, next_turn_);
}

void GangQueue::set_due(Entry& entry, std::optional<Instant> due) {
  if (entry.due) timers_.erase({*entry.due, arrival_of(entry)});
  entry.due = due;
  if (due) timers_.emplace(std::pair(*due, arrival_of(entry)), &entry);
}

void GangQueue::set_awaited(Entry& entry, ClusterEvents events) {
  const ClusterEvents changed = std::exchange(entry.awaited, events) ^ events;
  for (size_t type = 0; type < kClusterEventCount; ++type) {
    if (((changed >> type) & 1U) != 0 && parked_[type].erase(arrival_of(entry)) == 0)
      parked_[type].emplace(arrival_of(entry), &entry);
  }
}

}  // namespace berth::live
