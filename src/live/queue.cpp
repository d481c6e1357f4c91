#include "live/queue.h"

#include <cassert>

#include "client/backoff.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

// A woken pod does not serve its whole backoff, only enough to hold all retries together to 500 a second.
constexpr Duration kLeastBetweenTries = 100ms;
constexpr Duration kPausePerWaiter = 2ms;
// After so many rejections in a row, a new pod goes ahead of retried ones of its priority.
constexpr int kFloodLength = 16;

int64_t ticks(Instant instant) { return instant.time_since_epoch().count(); }

}  // namespace

void SchedulingQueue::put(const PodPtr& pod, bool gated, Instant now) {
  std::unique_ptr<Entry>& slot = entries_[pod->meta.key()];
  const bool is_new = !slot;
  if (is_new) slot = std::make_unique<Entry>();
  Entry& entry = *slot;
  const PodPtr before = std::exchange(entry.pod, pod);
  const bool was_gated = entry.ranking == &gated_;
  if (!is_new && gated == was_gated && is_alike_to_schedule(*before, *pod)) return;
  entry.told.reset();
  if (!is_new && entry.ranking == nullptr) {
    entry.edited = true;
    return;
  }
  if (is_new || was_gated) {
    entry.order = ++arrivals_;
    entry.first_queued = now;
  }
  if (gated) {
    move(entry, &gated_);
    return metrics_.pod_queued(PodQueue::Gated, "UnschedulablePodAdd");
  }
  activate(entry, is_new ? "UnschedulablePodAdd" : "UnschedulablePodUpdate");
}

void SchedulingQueue::remove(const ObjectKey& key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return;
  Entry& entry = *found->second;
  const bool was_woken = entry.ranking != &parked_;
  move(entry, nullptr);
  if (was_woken) pass_turn(entry);
  entries_.erase(found);
}

const QueuedPod* SchedulingQueue::find(const ObjectKey& key) const {
  const auto* slot = lookup(entries_, key);
  return slot == nullptr ? nullptr : slot->get();
}

std::vector<PodPtr> SchedulingQueue::pods() const {
  std::vector<PodPtr> all;
  all.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) all.push_back(entry->pod);
  return all;
}

const QueuedPod* SchedulingQueue::pop(Instant now) {
  release_due(now);
  const bool take_costly = !costly_.empty() && now >= costly_turn_;
  if (!take_costly && fresh_.empty() && retried_.empty()) return nullptr;
  bool take_fresh = retried_.empty();
  if (!fresh_.empty() && !retried_.empty()) {
    const Rank fresh = fresh_.begin()->first;
    const Rank retried = retried_.begin()->first;
    take_fresh = fresh < retried || (fresh.first == retried.first && rejections_in_a_row_ >= kFloodLength);
  }
  Entry& entry = *(take_costly ? costly_ : take_fresh ? fresh_ : retried_).begin()->second;
  entry.effort = take_costly ? Effort::Full : Effort::Brief;
  move(entry, nullptr);
  ++entry.attempts;
  entry.popped = now;
  entry.left_at = wakes_;
  entry.edited = false;
  return &entry;
}

void SchedulingQueue::park(const ObjectKey& key, QueueingHint hint, Instant now) {
  Entry* entry = out(key);
  if (entry == nullptr) return;
  const Pod& pod = *entry->pod;
  const WakeEvents wake_events = hint.wake_events;
  const bool about_labels = wake_events.about_labels;
  LineKey line{wake_events,
               PodSignature::of(pod, {.spec = true, .labels = about_labels, .controller = about_labels})};
  if (!hint.nominated.empty()) line.signature.name = pod.meta.name;
  if (entry->line && *entry->line != line) pass_turn(*entry);

  ++rejections_in_a_row_;
  ++entry->rejections;
  entry->errors = 0;
  entry->failed = now;
  entry->hint = std::move(hint);
  entry->order = ++arrivals_;
  Line& waiting = lines_[wake_events][line.signature];
  if (waiting.empty()) ++line_count_;
  waiting.emplace(entry->order, entry);
  entry->line = std::make_unique<LineKey>(std::move(line));
  move(*entry, &parked_, ticks(now + options_.max_unschedulable));
  metrics_.pod_queued(PodQueue::Unschedulable, "ScheduleAttemptFailure");

  bool missed_a_change = entry->edited;
  for (size_t type = 0; type < kClusterEventCount; ++type) {
    missed_a_change |= ((wake_events.events >> type) & 1U) != 0 && last_wake_.at(type) > entry->left_at;
  }
  if (missed_a_change) wake_one(*entry, now);
}

void SchedulingQueue::back_off(const ObjectKey& key, Instant now) {
  Entry* entry = out(key);
  if (entry == nullptr) return;
  pass_turn(*entry);
  entry->told.reset();
  entry->order = ++arrivals_;
  move(*entry, &backoff_, ticks(now + backoff_after(++entry->errors)));
  metrics_.pod_queued(PodQueue::Backoff, "ScheduleAttemptFailure");
}

void SchedulingQueue::retry(const ObjectKey& key) {
  if (Entry* entry = out(key)) activate(*entry, "ForceActivate");
}

void SchedulingQueue::defer(const ObjectKey& key) {
  Entry* entry = out(key);
  if (entry == nullptr) return;
  --entry->attempts;
  move(*entry, &costly_, -int64_t{entry->pod->priority()});
}

bool SchedulingQueue::is_news(const ObjectKey& key, uint64_t reasons, Instant now) {
  auto& told = entries_.at(key)->told;
  if (told && told->first == reasons && now - told->second < options_.max_unschedulable) return false;
  told = {reasons, now};
  return true;
}

void SchedulingQueue::placed(const ObjectKey& key) {
  rejections_in_a_row_ = 0;
  if (Entry* entry = out(key)) {
    pass_turn(*entry);
    entry->told.reset();
  }
}

void SchedulingQueue::set_aside(const ObjectKey& key) {
  Entry& entry = *entries_.at(key);
  if (entry.ranking == &aside_ || entry.ranking == &gated_) return;
  const bool was_woken = entry.ranking != &parked_;
  move(entry, &aside_);
  if (was_woken) pass_turn(entry);
  entry.line.reset();
}

const QueuedPod& SchedulingQueue::take(const ObjectKey& key, Instant now) {
  Entry& entry = *entries_.at(key);
  assert(entry.ranking == &aside_);
  move(entry, nullptr);
  ++entry.attempts;
  entry.popped = now;
  return entry;
}

void SchedulingQueue::bring_back(const ObjectKey& key) {
  Entry& entry = *entries_.at(key);
  if (entry.ranking != &aside_) return;
  entry.told.reset();
  activate(entry, "ForceActivate");
}

std::optional<int32_t> SchedulingQueue::next_priority(Instant now) {
  release_due(now);
  std::optional<int32_t> highest;
  for (const Ranking* ranking : {&fresh_, &retried_}) {
    if (!ranking->empty())
      highest = std::max(highest, std::optional(ranking->begin()->second->pod->priority()));
  }
  return highest;
}

Duration SchedulingQueue::backoff_after(int errors) const {
  return backoff(errors, options_.initial_backoff, options_.max_backoff);
}

void SchedulingQueue::wake(ClusterEvents happened,
                           FunctionRef<bool(const PodPtr&, const QueueingHint&)> could_help, Instant now) {
  ++wakes_;
  for (size_t type = 0; type < kClusterEventCount; ++type) {
    if (((happened >> type) & 1U) != 0) last_wake_.at(type) = wakes_;
  }
  std::vector<Entry*> woken;
  for (const auto& [wake_events, lines] : lines_) {
    if ((wake_events.events & happened) == 0) continue;
    for (const auto& [signature, line] : lines) {
      Entry* first = line.begin()->second;
      if (could_help(first->pod, first->hint)) woken.push_back(first);
    }
  }
  for (Entry* entry : woken) wake_one(*entry, now);
}

void SchedulingQueue::wake_all() {
  for (const auto& [key, entry] : entries_) entry->told.reset();
  for (Ranking* ranking : {&parked_, &backoff_}) {
    while (!ranking->empty()) activate(*ranking->begin()->second, "ForceActivate");
  }
}

Instant SchedulingQueue::next_due() const {
  if (!fresh_.empty() || !retried_.empty()) return Instant::min();
  Instant due = costly_.empty() ? Instant::max() : costly_turn_;
  for (const Ranking* ranking : {&parked_, &backoff_}) {
    if (!ranking->empty()) due = std::min(due, Instant(Duration(ranking->begin()->first.first)));
  }
  return due;
}

void SchedulingQueue::report_sizes() const {
  metrics_.set_pending_pods(PodQueue::Active, fresh_.size() + retried_.size() + costly_.size());
  metrics_.set_pending_pods(PodQueue::Backoff, backoff_.size());
  metrics_.set_pending_pods(PodQueue::Unschedulable, parked_.size() + aside_.size());
  metrics_.set_pending_pods(PodQueue::Gated, gated_.size());
}

SchedulingQueue::Entry* SchedulingQueue::out(const ObjectKey& key) {
  const auto* slot = lookup(entries_, key);
  return slot == nullptr || (*slot)->ranking != nullptr ? nullptr : slot->get();
}

void SchedulingQueue::move(Entry& entry, Ranking* ranking, int64_t major) {
  if (entry.ranking == &parked_) leave_line(entry);
  if (entry.ranking != nullptr) entry.ranking->erase(entry.position);
  entry.ranking = ranking;
  if (ranking != nullptr) entry.position = ranking->emplace(Rank(major, entry.order), &entry).first;
}

void SchedulingQueue::activate(Entry& entry, std::string_view event) {
  move(entry, entry.rejections == 0 ? &fresh_ : &retried_, -int64_t{entry.pod->priority()});
  metrics_.pod_queued(PodQueue::Active, event);
}

void SchedulingQueue::wake_one(Entry& entry, Instant now) {
  const auto waiters = static_cast<int64_t>(line_count_ + backoff_.size() + retried_.size());
  const Duration whole = backoff_after(entry.rejections);
  const Instant due = entry.failed + std::min(whole, std::max(kLeastBetweenTries, kPausePerWaiter * waiters));
  if (due <= now) return activate(entry, "ClusterEvent");
  move(entry, &backoff_, ticks(due));
  metrics_.pod_queued(PodQueue::Backoff, "ClusterEvent");
}

void SchedulingQueue::leave_line(Entry& entry) {
  Map<PodSignature, Line>& lines = lines_.at(entry.line->wake_events);
  const auto line = lines.find(entry.line->signature);
  assert(line != lines.end() && line->second.contains(entry.order));
  line->second.erase(entry.order);
  if (!line->second.empty()) return;
  lines.erase(line);
  --line_count_;
}

void SchedulingQueue::pass_turn(Entry& entry) {
  const std::unique_ptr<LineKey> key = std::move(entry.line);
  if (!key) return;
  if (const Line* line = lookup(lines_.at(key->wake_events), key->signature))
    activate(*line->begin()->second, "ClusterEvent");
}

void SchedulingQueue::release_due(Instant now) {
  for (Ranking* ranking : {&parked_, &backoff_}) {
    while (!ranking->empty() && ranking->begin()->first.first <= ticks(now)) {
      activate(*ranking->begin()->second, ranking == &parked_ ? "UnschedulableTimeout" : "BackoffComplete");
    }
  }
}

}  // namespace berth::live
