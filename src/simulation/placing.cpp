#include "simulation/placing.h"

#include "admission/quota/quota_usage.h"
#include "simulation/simulate.h"

namespace berth {
namespace {

using State = Replica::State;

void record(Stage& stage, const Simulation& simulation) {
  std::vector<std::pair<RemovedPod, ReplicaPtr>> preemptions;
  for (const Outcome& outcome : simulation.pods) {
    const ReplicaPtr replica = stage.find(outcome.pod->meta.key());
    replica->state = outcome.node.empty() ? State::Waiting : State::Placed;
    replica->node = outcome.node;
    replica->message = outcome.message;
    if (outcome.refused_by_kubelet) {
      replica->state = State::Ended;
      refund(stage.cluster(), *replica->pod);
    }
    for (const Victim& victim : outcome.victims) {
      replica->victims.push_back(victim);
      preemptions.emplace_back(remove_pod(stage.cluster(), victim.pod, RemovalCause::Preemption), replica);
    }
  }
  for (const auto& [victim, preemptor] : preemptions) stage.preempted(victim, *preemptor);
}

}  // namespace

int64_t place_waiting(Stage& stage, Schedulers& schedulers) {
  constexpr int64_t kRepeatsPerDecision = 8;
  int64_t work = 0;
  for (Replicas untried = stage.take_untried(); !untried.empty(); untried = stage.take_untried()) {
    std::vector<PodPtr> pods;
    for (const ReplicaPtr& replica : untried) {
      Engine* engine = stage.scene().shows_room() ? schedulers.find(*replica->pod) : nullptr;
      if (engine == nullptr) {
        replica->state = State::Unjudged;
      } else {
        pods.push_back(replica->pod);
      }
    }
    const Simulation simulation = simulate(stage.cluster(), schedulers, std::move(pods));
    record(stage, simulation);
    work += 1 + simulation.decisions + (std::ssize(untried) - simulation.decisions) / kRepeatsPerDecision;
  }
  return work;
}

}  // namespace berth
