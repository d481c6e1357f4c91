#include "simulation/placing.h"

#include "admission/quota/quota_usage.h"
#include "simulation/gangs.h"
#include "simulation/input_gaps.h"
#include "simulation/simulate.h"

namespace berth::simulation {
namespace {

using State = Replica::State;

void record(SimulatedApiServer& api_server, const Simulation& simulation) {
  std::vector<std::pair<RemovedPod, ReplicaPtr>> preemptions;
  for (const Outcome& outcome : simulation.pods) {
    const ReplicaPtr replica = api_server.find(outcome.pod->meta.key());
    replica->state = outcome.node.empty() ? State::Waiting : State::Placed;
    replica->node = outcome.node;
    replica->message = outcome.message;
    replica->awaited = outcome.awaited;
    replica->start_failure = nullptr;
    replica->device_refusal = outcome.claim_refusal;
    if (outcome.waits_for_gang && has_unknown_group(api_server.cluster(), *outcome.pod))
      replica->state = State::Unjudged;
    if (outcome.refused_by_kubelet) {
      replica->state = State::Ended;
      refund(api_server.cluster(), *replica->pod);
    }
    for (const Victim& victim : outcome.victims) {
      replica->victims.push_back(victim);
      preemptions.emplace_back(remove_pod(api_server.cluster(), victim.pod, RemovalCause::Preemption),
                               replica);
    }
  }
  for (const auto& [victim, preemptor] : preemptions) api_server.preempted(victim, *preemptor);
}

// A pod does not fail for a priority that the input lacks. Replicas share a spec, and so one answer.
void excuse_unknown_priorities(const Cluster& cluster, Schedulers& schedulers, const Replicas& tried) {
  const PodSpec* last = nullptr;
  bool is_excused = false;
  for (const ReplicaPtr& replica : tried) {
    if (replica->state != State::Waiting) continue;
    if (std::exchange(last, &*replica->pod->spec) != &*replica->pod->spec)
      is_excused = may_preempt_unseen(cluster, schedulers, *replica->pod);
    if (is_excused) replica->state = State::Unjudged;
  }
}

void start_placed(SimulatedApiServer& api_server, const Simulation& simulation) {
  for (const Outcome& outcome : simulation.pods) {
    const ReplicaPtr replica = api_server.find(outcome.pod->meta.key());
    if (replica->state == State::Placed) api_server.start(replica, outcome.choice);
  }
}

int64_t place_untried(SimulatedApiServer& api_server, Schedulers& schedulers, bool starts) {
  constexpr int64_t kRepeatsPerDecision = 8;
  int64_t work = 0;
  for (Replicas untried = api_server.take_untried(); !untried.empty(); untried = api_server.take_untried()) {
    std::vector<PodPtr> pods;
    for (const ReplicaPtr& replica : untried) {
      Engine* engine = api_server.snapshot().shows_room() ? schedulers.find(*replica->pod) : nullptr;
      if (engine == nullptr) {
        replica->state = State::Unjudged;
      } else {
        pods.push_back(replica->pod);
      }
    }
    const Simulation simulation = simulate(api_server.cluster(), schedulers, std::move(pods));
    record(api_server, simulation);
    excuse_unknown_priorities(api_server.cluster(), schedulers, untried);
    if (starts) start_placed(api_server, simulation);
    work += 1 + simulation.decisions + (std::ssize(untried) - simulation.decisions) / kRepeatsPerDecision;
  }
  return work;
}

}  // namespace

int64_t schedule_waiting(SimulatedApiServer& api_server, Schedulers& schedulers) {
  return place_untried(api_server, schedulers, false);
}

int64_t place_waiting(SimulatedApiServer& api_server, Schedulers& schedulers) {
  api_server.retry_starts();
  return place_untried(api_server, schedulers, true);
}

}  // namespace berth::simulation
