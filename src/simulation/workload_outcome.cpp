#include "simulation/workload_outcome.h"
#include "simulation/pools/autoscaler.h"

namespace berth::simulation {
namespace {

using State = Replica::State;
using Verdict = WorkloadOutcome::Verdict;

void count(WorkloadOutcome& outcome, const Replica& replica) {
  if (replica.state == State::Placed) {
    ++outcome.scheduled;
    ++outcome.nodes[replica.node];
  } else if (replica.state == State::Unjudged) {
    ++outcome.unjudged;
    if (replica.pools) outcome.unknown_type = replica.pools->unknown;
  } else if (replica.state != State::Deleted) {
    if (outcome.pending++ == 0) {
      outcome.pending_pod = replica.pod;
      outcome.pending_message = replica.message;
      if (replica.pools) outcome.pool_reasons = replica.pools->reasons;
      if (replica.device_refusal) outcome.device_refusal = *replica.device_refusal;
    }
    if (replica.waited_before) ++outcome.already_pending;
  }
}

// Returns whether the pod keeps its node and never starts, and the apply is to blame.
bool note_start(WorkloadOutcome& outcome, const Replica& replica) {
  outcome.starts_by_chance |= replica.starts_by_chance;
  if (replica.claim_refusal && !outcome.claim_refusal) outcome.claim_refusal = *replica.claim_refusal;
  if (!replica.start_failure) return false;
  const StartFailure& failure = *replica.start_failure;
  const auto is_alike = [&](const StartFailure& each) {
    return each.cause == failure.cause && each.culprit == failure.culprit;
  };
  if (std::ranges::none_of(outcome.start_failures, is_alike)) outcome.start_failures.push_back(failure);
  if (replica.state != State::Placed) return false;
  if (outcome.obstacle.empty()) outcome.obstacle = failure.message;
  return !replica.waited_before;
}

Verdict verdict_of(const WorkloadOutcome& outcome, bool is_deadlocked) {
  if (outcome.rejected > 0) return Verdict::Rejected;
  if (outcome.pending > outcome.already_pending) return Verdict::Pending;
  if (is_deadlocked || (!outcome.obstacle.empty() && outcome.change != Effect::Unchanged))
    return Verdict::Stuck;
  return outcome.unjudged > 0 ? Verdict::NotJudged : Verdict::Passes;
}

}  // namespace

WorkloadOutcome outcome_of(const Progress& progress) {
  WorkloadOutcome outcome{.change = progress.change,
                          .replicas = progress.replicas,
                          .rejected = progress.rejected,
                          .old_pods = static_cast<int32_t>(progress.old.size()),
                          .refusal = progress.refusal,
                          .obstacle = progress.obstacle,
                          .awaited = progress.awaited};
  bool is_deadlocked = progress.is_deadlocked;
  for (const ReplicaPtr& replica : progress.current) {
    count(outcome, *replica);
    is_deadlocked |= note_start(outcome, *replica);
  }
  for (const Replicas* pods : {&progress.current, &progress.old, &progress.helpers}) {
    for (const ReplicaPtr& replica : *pods) {
      std::ranges::copy(replica->victims, std::back_inserter(outcome.victims));
      std::ranges::copy(replica->lost_victims, std::back_inserter(outcome.lost_victims));
    }
  }
  // A pod that was Pending already is no excuse if it keeps the apply from having its effect.
  const bool holds_back =
      progress.change != Effect::Unchanged && std::ssize(progress.current) < progress.replicas;
  if (holds_back) outcome.already_pending = 0;
  outcome.verdict = verdict_of(outcome, is_deadlocked);
  return outcome;
}

void add_outcome(WorkloadOutcome& sum, const WorkloadOutcome& set) {
  sum.verdict = std::max(sum.verdict, set.verdict);
  if (sum.change != set.change) sum.change = std::max({sum.change, set.change, Effect::Scaled});
  for (const auto count : {&WorkloadOutcome::replicas, &WorkloadOutcome::scheduled, &WorkloadOutcome::pending,
                           &WorkloadOutcome::already_pending, &WorkloadOutcome::rejected,
                           &WorkloadOutcome::unjudged, &WorkloadOutcome::old_pods})
    sum.*count = static_cast<int32_t>(std::min<int64_t>(int64_t{sum.*count} + set.*count, INT32_MAX));
  for (const auto& [node, pods] : set.nodes) sum.nodes[node] += pods;
  if (!sum.pending_pod) {
    sum.pending_pod = set.pending_pod;
    sum.pending_message = set.pending_message;
    sum.pool_reasons = set.pool_reasons;
  }
  if (sum.unknown_type.empty()) sum.unknown_type = set.unknown_type;
  if (!sum.refusal) sum.refusal = set.refusal;
  if (!sum.claim_refusal) sum.claim_refusal = set.claim_refusal;
  if (sum.obstacle.empty()) sum.obstacle = set.obstacle;
  sum.spare_members = std::min(sum.spare_members, set.spare_members);
  sum.starts_by_chance |= set.starts_by_chance;
  std::ranges::copy(set.awaited, std::back_inserter(sum.awaited));
  std::ranges::copy(set.start_failures, std::back_inserter(sum.start_failures));
  std::ranges::copy(set.victims, std::back_inserter(sum.victims));
  std::ranges::copy(set.lost_victims, std::back_inserter(sum.lost_victims));
}

}  // namespace berth::simulation
