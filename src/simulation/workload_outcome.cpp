#include "simulation/workload_outcome.h"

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
  } else if (replica.state != State::Deleted) {
    if (outcome.pending++ == 0) {
      outcome.pending_pod = replica.pod;
      outcome.pending_message = replica.message;
    }
    if (replica.waited_before) ++outcome.already_pending;
  }
}

Verdict verdict_of(const WorkloadOutcome& outcome) {
  if (outcome.rejected > 0) return Verdict::Rejected;
  if (outcome.pending > outcome.already_pending) return Verdict::Pending;
  if (!outcome.obstacle.empty() && outcome.change != Effect::Unchanged) return Verdict::Stuck;
  return outcome.unjudged > 0 ? Verdict::NotJudged : Verdict::Passes;
}

}  // namespace

WorkloadOutcome outcome_of(const Progress& progress) {
  WorkloadOutcome outcome{.change = progress.change,
                          .replicas = progress.replicas,
                          .rejected = progress.rejected,
                          .old_pods = static_cast<int32_t>(progress.old.size()),
                          .refusal = progress.refusal,
                          .obstacle = progress.obstacle};
  for (const ReplicaPtr& replica : progress.current) count(outcome, *replica);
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
  outcome.verdict = verdict_of(outcome);
  return outcome;
}

}  // namespace berth::simulation
