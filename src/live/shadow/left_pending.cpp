#include "live/shadow/left_pending.h"

namespace berth::live {
namespace {

constexpr Duration kBetweenRounds = std::chrono::seconds(1);
constexpr int kPodsPerStep = 100;
// kube-scheduler's, in which a pod that has been given a node keeps its old status.
constexpr Duration kWaitForVolumes = std::chrono::minutes(10);

}  // namespace

void LeftPending::note(const Observation& next) {
  const WaitingPod* waiting = next.kind == Kind::Pod ? lookup(observed_.waiting(), next.key) : nullptr;
  if (waiting == nullptr || !next.object || engine_of_(*waiting->pod) == nullptr) return;
  const auto& pod = static_cast<const Pod&>(*next.object);
  if (pod.node_name.empty() && pod.status.scheduled == waiting->pod->status.scheduled) return;
  last_decision_ = next.at;
  Instant& reached = reached_.try_emplace(pod.priority(), waiting->since).first->second;
  reached = std::max(reached, waiting->since);
}

void LeftPending::start_round(Instant now) {
  round_started_ = now;
  room_may_be_held_ = false;
  for (const auto& [key, waiting] : observed_.waiting()) {
    const Pod& pod = *waiting.pod;
    // A gang's member may rightly wait though it would fit by itself.
    if (!pod.spec->scheduling_gates.empty() || !pod.spec->gang.empty() || engine_of_(pod) == nullptr)
      continue;
    if (is_marked_unschedulable(pod) && !observed_.is_unreadable(key)) {
      round_.push_back(key);
    } else if (binds_slowly(pod) && now - waiting.since < kLongestBinding) {
      room_may_be_held_ = true;
    }
  }
  boost::unordered::erase_if(rooms_, [this](const auto& each) {
    const WaitingPod* waiting = lookup(observed_.waiting(), each.first);
    return waiting == nullptr || waiting->pod->meta.uid != each.second.uid ||
           (!each.second.node.empty() && !is_marked_unschedulable(*waiting->pod));
  });
}

std::vector<ShadowDifference> LeftPending::step(Instant now) {
  if (round_.empty() && now >= round_started_ + kBetweenRounds) start_round(now);
  std::vector<ShadowDifference> found;
  for (int count = 0; count < kPodsPerStep && !round_.empty(); ++count, round_.pop_back()) {
    const WaitingPod* waiting = lookup(observed_.waiting(), round_.back());
    if (waiting == nullptr || !is_marked_unschedulable(*waiting->pod)) continue;
    Engine* engine = engine_of_(*waiting->pod);
    if (engine == nullptr) continue;
    if (auto difference = look_at(*waiting, *engine, now)) found.push_back(std::move(*difference));
  }
  if (round_.empty()) covered_ = round_started_;
  return found;
}

std::optional<ShadowDifference> LeftPending::look_at(const WaitingPod& waiting, Engine& engine, Instant now) {
  const Pod& pod = *waiting.pod;
  const ObjectKey key = pod.meta.key();
  const NodeTable& nodes = observed_.cluster().nodes();
  if (Room* room = lookup(rooms_, key); room != nullptr && room->uid == pod.meta.uid) {
    if (room->node.empty()) return std::nullopt;
    NodeSet only(nodes.capacity());
    if (const NodeId id = nodes.find(room->node); id != kNoNode) only.insert(id);
    std::vector<NodeVerdict> verdicts = engine.verdicts(waiting.pod, only);
    const bool fits = !verdicts.empty() && verdicts.front().feasible();
    if (fits && !has_had_its_turn(pod, *room, now)) return std::nullopt;
    if (fits && was_free_throughout(*room)) {
      room->node = {};
      return ShadowDifference{.verdict = ShadowVerdict::LeftPendingButFits,
                              .pod = key,
                              .preferred = std::move(verdicts.front()),
                              .message = pod.status.scheduled->message};
    }
  }
  rooms_.erase(key);
  const Placement placement = engine.decide(waiting.pod, Effort::Brief).placement;
  if (!placement.node.empty() && !observed_.has_unreadable(placement.node)) {
    rooms_[key] = {pod.meta.uid, placement.node, now,
                   !placement.volumes.empty() || !pod.spec->resource_claims.empty()};
  }
  return std::nullopt;
}

// Between two looks, the room may have been taken and freed again.
bool LeftPending::was_free_throughout(const Room& room) const {
  const std::deque<PodHistoryEntry>& pods = observed_.pod_history();
  for (auto change = pods.rbegin(); change != pods.rend() && change->at > room.since; ++change) {
    if (change->before && change->before->node_name == room.node) return false;
  }
  const std::deque<NodeHistoryEntry>& nodes = observed_.node_history();
  for (auto change = nodes.rbegin(); change != nodes.rend() && change->at > room.since; ++change) {
    if (change->name == room.node) return false;
  }
  return !observed_.was_interrupted(room.since, Instant::max()) &&
         !observed_.has_lost(Kind::Pod, room.since) && !observed_.has_lost(Kind::Node, room.since);
}

// The pod was back in the queue by then. A queue goes by priority and then by age, so its turn has come if
// the scheduler has since been idle, or has tried a younger pod of no higher priority.
bool LeftPending::has_had_its_turn(const Pod& pod, const Room& room, Instant now) const {
  const Instant queued = room.since + max_backoff_ + max_lag_;
  if (room_may_be_held_ || now < queued + (room.is_slow ? kWaitForVolumes : Duration())) return false;
  return last_decision_ <= now - max_lag_ ||
         std::any_of(reached_.begin(), reached_.upper_bound(pod.priority()),
                     [queued](const auto& each) { return each.second > queued; });
}

bool LeftPending::is_deciding(Instant end) const {
  if (covered_ < end) return true;
  return !room_may_be_held_ && std::ranges::any_of(rooms_, [by = end + 2 * kBetweenRounds](const auto& each) {
    return !each.second.node.empty() && !each.second.is_slow && each.second.since <= by;
  });
}

}  // namespace berth::live
