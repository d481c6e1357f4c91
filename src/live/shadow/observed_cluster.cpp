#include "live/shadow/observed_cluster.h"

#include <cassert>

#include "live/change.h"
#include "live/writes.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

// For a pod that is yet to be seen, though it exists.
constexpr Duration kLeastHistory = 1min;
constexpr size_t kMostHistory = 200'000;
constexpr Duration kLatestBindings = 2s;
// A scheduler with decisions in hand never pauses for this long. Timestamps are in whole seconds.
constexpr Duration kPauseInBindings = 3s;

bool selects_namespaces(const PodSpec& spec) {
  const auto selects = [](const PodAffinityTerm& term) {
    return term.namespace_selector && !term.namespace_selector->empty();
  };
  return std::ranges::any_of(spec.pod_affinity->required, selects) ||
         std::ranges::any_of(spec.pod_anti_affinity->required, selects);
}

}  // namespace

bool binds_slowly(const Pod& pod) { return !pod.spec->volumes.empty() || !pod.spec->resource_claims.empty(); }

bool is_marked_unschedulable(const Pod& pod) {
  return pod.status.scheduled->status == "False" && pod.status.scheduled->reason == unschedulable_reason();
}

bool may_have_lost_a_node(const Pod& pod) {
  return pod.status.scheduled->reason == scheduler_error_reason() ||
         (is_marked_unschedulable(pod) && binds_slowly(pod));
}

const WaitingPod* ObservedCluster::bound_by(const Observation& observation) const {
  if (observation.kind != Kind::Pod || !observation.object) return nullptr;
  const auto& pod = static_cast<const Pod&>(*observation.object);
  const WaitingPod* found = pod.node_name.empty() ? nullptr : lookup(waiting_, observation.key);
  return found != nullptr && found->pod->meta.uid == pod.meta.uid ? found : nullptr;
}

void ObservedCluster::apply_next() {
  const Observation seen = std::move(ahead_.front());
  ahead_.pop_front();
  assert(order_ == 0 || seen.at >= now_);
  now_ = seen.at;
  ++order_;
  unreadable_.erase({seen.kind, seen.key});
  if (seen.kind == Kind::Pod) return apply_pod(seen);
  seen.kind == Kind::Node ? apply_node(seen) : apply_other(seen);
}

void ObservedCluster::apply_pod(const Observation& seen) {
  const PodPtr pod = as<Pod>(seen.object);
  const WaitingPod* waiting = lookup(waiting_, seen.key);
  const PodInfo* placed = cluster_.pods().find(seen.key);
  const Pod* known = waiting != nullptr  ? waiting->pod.get()
                     : placed != nullptr ? placed->pod.get()
                                         : nullptr;
  // The server binds no pod that is being deleted.
  const bool ended = !pod || pod->is_finished() || (pod->node_name.empty() && pod->meta.terminating);
  const bool is_new = !ended && (known == nullptr || known->meta.uid != pod->meta.uid);
  if (ended || is_new) remove_pod(seen);
  if (ended) return;
  if (is_new) measure_delay(seen, *pod);
  if (seen.unreadable) unreadable_[{Kind::Pod, seen.key}] = pod->node_name;
  reads_namespaces_ |= selects_namespaces(*pod->spec);
  pod->node_name.empty() ? put_waiting(seen, pod) : put_placed(seen, pod);
}

void ObservedCluster::remove_pod(const Observation& seen) {
  if (const WaitingPod* waiting = lookup(waiting_, seen.key)) record(seen, waiting->pod, nullptr);
  if (const PodInfo* placed = cluster_.pods().find(seen.key)) record(seen, placed->pod, nullptr);
  waiting_.erase(seen.key);
  stamps_.erase(seen.key);
  cluster_.erase(Kind::Pod, seen.key);
}

// In a burst our watch of pods can fall behind the others, which would make a pod seem younger than a change
// that its scheduler never saw.
void ObservedCluster::measure_delay(const Observation& seen, const Pod& pod) {
  if (seen.origin == Observation::Origin::FirstList || pod.meta.created == Time()) return;
  const Duration offset = seen.at.time_since_epoch() - pod.meta.created.time_since_epoch();
  clock_offset_ = std::min(clock_offset_, offset);
  pod_delay_ = offset - clock_offset_;
}

void ObservedCluster::put_waiting(const Observation& seen, const PodPtr& pod) {
  WaitingPod& waiting = waiting_[seen.key];
  if (!waiting.pod || !waiting.pod->spec->scheduling_gates.empty()) {
    waiting = {pod, seen.at - pod_delay_, order_, seen.origin == Observation::Origin::FirstList};
  } else if (!PodSignature::of(*waiting.pod).is_of(*pod)) {
    waiting.edited = true;
    record(seen, waiting.pod, nullptr);
  } else if (may_have_lost_a_node(*waiting.pod)) {
    record(seen, waiting.pod, nullptr);
  }
  waiting.pod = pod;
  cluster_.nominate(pod, pod->status.nominated_node);
}

void ObservedCluster::put_placed(const Observation& seen, const PodPtr& pod) {
  const WaitingPod* waiting = bound_by(seen);
  const PodInfo* before = cluster_.pods().find(seen.key);
  if (waiting != nullptr) {
    first_backlog_ &= !follows_a_pause(*pod);
    // A failure that repeats leaves the status as it is, so the last one may have been just now.
    if (may_have_lost_a_node(*waiting->pod)) record(seen, waiting->pod, nullptr);
    if (waiting->edited) record(seen, nullptr, pod);
    stamps_[seen.key] = {seen.at, order_, !waiting->edited};
    latest_bindings_.push_back({seen.at, order_, nullptr, pod});
    while (latest_bindings_.front().at < seen.at - kLatestBindings) latest_bindings_.pop_front();
    last_binding_ = pod->status.scheduled_time.value_or(cluster_.now());
    waiting_.erase(seen.key);
  } else if (seen.origin == Observation::Origin::FirstList) {
    last_binding_ = std::max(last_binding_, pod->status.scheduled_time);
  } else if (before == nullptr || before->meta().labels != pod->meta.labels ||
             before->meta().terminating != pod->meta.terminating ||
             before->demand->requested != cluster_.describe(pod).demand->requested) {
    record(seen, before != nullptr ? before->pod : nullptr, pod);
    stamps_[seen.key] = {seen.at, order_};
  }
  cluster_.put(pod);
}

bool ObservedCluster::follows_a_pause(const Pod& bound) const {
  return !last_binding_ ||
         bound.status.scheduled_time.value_or(cluster_.now()) - *last_binding_ >= kPauseInBindings;
}

bool ObservedCluster::has_first_backlog() const {
  assert(!ahead_.empty() && bound_by(ahead_.front()) != nullptr);
  return first_backlog_ && !follows_a_pause(static_cast<const Pod&>(*ahead_.front().object));
}

void ObservedCluster::record(const Observation& seen, PodPtr before, PodPtr after) {
  pod_history_.push_back({seen.at, order_, std::move(before), std::move(after)});
}

void ObservedCluster::apply_node(const Observation& seen) {
  const NodeId id = cluster_.nodes().find(seen.key.name);
  const NodePtr before = id == kNoNode ? nullptr : cluster_.nodes().object(id);
  const NodePtr after = as<Node>(seen.object);
  if (seen.unreadable) unreadable_[{Kind::Node, seen.key}] = seen.key.name;
  if (seen.origin != Observation::Origin::FirstList &&
      (!before || !after || !is_alike_to_filters(*before, *after)))
    node_history_.push_back({seen.at, seen.key.name, before, after});
  after ? cluster_.put(after) : cluster_.erase(Kind::Node, seen.key);
}

void ObservedCluster::apply_other(const Observation& seen) {
  if (seen.origin != Observation::Origin::FirstList) last_changes_[seen.kind] = seen.at;
  if (seen.unreadable) unreadable_[{seen.kind, seen.key}] = {};
  seen.object ? cluster_.put(seen.object) : cluster_.erase(seen.kind, seen.key);
}

bool ObservedCluster::has_unreadable(const Symbol& node) const {
  return std::ranges::any_of(unreadable_, [&node](const auto& each) { return each.second == node; });
}

bool ObservedCluster::has_unreadable(Kind kind) const {
  return std::ranges::any_of(unreadable_, [kind](const auto& each) { return each.first.first == kind; });
}

void ObservedCluster::note_interruption(Instant from, Instant until) {
  if (interruptions_.empty() || interruptions_.back().second < from) interruptions_.emplace_back(from, until);
  interruptions_.back().second = std::max(interruptions_.back().second, until);
}

bool ObservedCluster::was_interrupted(Instant from, Instant until) const {
  return std::ranges::any_of(interruptions_,
                             [&](const auto& each) { return each.first <= until && from <= each.second; });
}

void ObservedCluster::note_loss(Kind kind, Instant until) {
  Instant& last = last_losses_[kind];
  last = std::max(last, until);
}

bool ObservedCluster::has_lost(Kind kind, Instant since) const {
  const Instant* last = lookup(last_losses_, kind);
  return last != nullptr && *last >= since;
}

bool ObservedCluster::may_have_changed(Kind kind, Instant since) const {
  const Instant* last = lookup(last_changes_, kind);
  return (last != nullptr && *last >= since) || has_lost(kind, since);
}

void ObservedCluster::trim(Duration max_lag) {
  Instant needed = now_ - kLeastHistory;
  for (const auto& [key, waiting] : waiting_) needed = std::min(needed, waiting.since);
  needed = std::max(needed, now_ - kLongestBinding) - max_lag;
  const auto drop_old = [&](Kind kind, auto& history) {
    for (; !history.empty() && (history.front().at < needed || history.size() > kMostHistory);
         history.pop_front())
      note_loss(kind, history.front().at);
  };
  drop_old(Kind::Pod, pod_history_);
  drop_old(Kind::Node, node_history_);
  while (!interruptions_.empty() && interruptions_.front().second < needed) interruptions_.pop_front();
}

}  // namespace berth::live
