#include "simulation/workload_outcome.h"

namespace berth {
namespace {

using State = Replica::State;
using Verdict = Standing::Verdict;

void count(Standing& standing, const Replica& replica) {
  if (replica.state == State::Placed) {
    ++standing.scheduled;
    ++standing.nodes[replica.node];
  } else if (replica.state == State::Unjudged) {
    ++standing.unjudged;
  } else if (replica.state != State::Deleted) {
    if (standing.pending++ == 0) {
      standing.pending_pod = replica.pod;
      standing.pending_message = replica.message;
    }
    if (replica.waited_before) ++standing.already_pending;
  }
}

Verdict verdict_of(const Standing& standing) {
  if (standing.rejected > 0) return Verdict::Rejected;
  if (standing.pending > standing.already_pending) return Verdict::Pending;
  if (!standing.obstacle.empty() && standing.change != Effect::Unchanged) return Verdict::Stuck;
  return standing.unjudged > 0 ? Verdict::NotJudged : Verdict::Passes;
}

}  // namespace

Standing standing_of(const Progress& progress) {
  Standing standing{.change = progress.change,
                    .replicas = progress.replicas,
                    .rejected = progress.rejected,
                    .old_pods = static_cast<int32_t>(progress.old.size()),
                    .refusal = progress.refusal,
                    .obstacle = progress.obstacle};
  for (const ReplicaPtr& replica : progress.current) count(standing, *replica);
  for (const Replicas* pods : {&progress.current, &progress.old, &progress.helpers}) {
    for (const ReplicaPtr& replica : *pods) {
      std::ranges::copy(replica->victims, std::back_inserter(standing.victims));
      std::ranges::copy(replica->lost_victims, std::back_inserter(standing.lost_victims));
    }
  }
  // A pod that was Pending already is no excuse if it keeps the apply from having its effect.
  const bool holds_back =
      progress.change != Effect::Unchanged && std::ssize(progress.current) < progress.replicas;
  if (holds_back) standing.already_pending = 0;
  standing.verdict = verdict_of(standing);
  return standing;
}

}  // namespace berth
