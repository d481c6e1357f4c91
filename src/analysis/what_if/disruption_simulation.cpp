#include "analysis/what_if/disruption_simulation.h"

#include "analysis/what_if/eviction_queue.h"
#include "analysis/what_if/leaving.h"
#include "base/format.h"
#include "simulation/displacement.h"
#include "simulation/input_gaps.h"
#include "simulation/placing.h"
#include "simulation/pools/scale_up.h"

namespace berth::analysis {

DisruptionSimulation::DisruptionSimulation(SimulatedApiServer& api_server, Outage& outage,
                                           Autoscaler& autoscaler, NodeSet leaving, WhatIf& result)
    : api_server_(api_server),
      outage_(outage),
      autoscaler_(autoscaler),
      leaving_(std::move(leaving)),
      result_(result),
      replacer_(api_server) {}

void DisruptionSimulation::follow(const Replicas& replicas) {
  std::ranges::copy(replicas, std::back_inserter(followed_));
}

void DisruptionSimulation::take_off(const PodPtr& pod, RemovalCause cause) {
  const ReplacementPolicy policy = replacement_policy(*pod);
  // One that names no node was placed here, and has no past.
  const bool has_run = !pod->node_name.empty();
  leaving_.resize(api_server_.cluster().nodes().capacity());
  tally_.note_leaving(*pod);
  evictions_ += cause == RemovalCause::Eviction ? 1 : 0;
  if (has_run && policy == ReplacementPolicy::AnyNode) result_.moved_from[pod->meta.key()] = pod->node_name;
  if (has_run && (policy == ReplacementPolicy::AnyNode || policy == ReplacementPolicy::Never))
    std::ranges::move(data_left_by(api_server_.cluster(), pod, leaving_),
                      std::back_inserter(result_.left_data));
  replacer_.take_off(pod, cause);
}

void DisruptionSimulation::lose(std::span<const PodPtr> pods) {
  for (const PodPtr& pod : pods) {
    if (is_in_place(api_server_.cluster(), pod)) take_off(pod, RemovalCause::NodeLoss);
  }
}

void DisruptionSimulation::settle() {
  tally_.note_who_is_down();
  follow(replacer_.create());
  for (size_t before = SIZE_MAX; before != followed_.size(); follow(replacer_.create())) {
    before = followed_.size();
    do {
      schedule_waiting(api_server_, outage_.schedulers());
    } while (scale_up(api_server_, autoscaler_));
  }
}

void DisruptionSimulation::drain(std::vector<PodPtr> pods, EvictionApi& evictions) {
  std::erase_if(pods, [](const PodPtr& pod) { return is_node_bound(*pod); });
  const auto evict = [this](const PodPtr& pod) { take_off(pod, RemovalCause::Eviction); };
  EvictionQueue queue(api_server_.cluster(), evictions);
  evictions.recount();
  queue.offer(pods, evict);
  do {
    settle();
  } while (queue.offer_again(evictions.recount(), evict));
  std::ranges::move(queue.blockages(), std::back_inserter(result_.blockages));
  api_server_.cluster().work().count(queue.offers());
}

// The API server has queued the replacements of preempted pods by itself.
void DisruptionSimulation::follow_victims() {
  std::set<const Replica*> known;
  for (const ReplicaPtr& replica : followed_) known.insert(replica.get());
  for (size_t next = 0; next < followed_.size(); ++next) {
    const ReplicaPtr preemptor = followed_[next];
    std::ranges::copy(preemptor->lost_victims, std::back_inserter(result_.lost_pods));
    for (const Victim& victim : preemptor->victims) {
      if (is_mirror(*victim.pod)) continue;
      const ReplicaPtr replica = api_server_.find(victim.pod->meta.key());
      const bool is_gone = !replica || (replica->state == Replica::State::Ended &&
                                        replica->pod->meta.uid == victim.pod->meta.uid);
      if (is_gone || !known.insert(replica.get()).second) continue;
      if (!victim.pod->node_name.empty()) result_.moved_from[victim.pod->meta.key()] = victim.pod->node_name;
      followed_.push_back(replica);
    }
  }
}

void DisruptionSimulation::note_outcome(const Replica& replica) {
  if (replica.state == Replica::State::Deleted) return;  // it had to leave again
  if (replica.state == Replica::State::Unjudged && replica.pools)
    return add_new(result_.simulation.not_judged,
                   {lacks_known_type(api_server_.cluster(), *replica.pod, *replica.pools)});
  if (replica.state == Replica::State::Unjudged)
    return result_.simulation.not_judged.push_back(unjudged_pod(api_server_.cluster(), *replica.pod));
  Outcome outcome{replica.pod, replica.node, replica.message, replica.victims};
  if (outcome.node.empty()) outcome.pools = replica.pools;
  if (const auto objection = outage_.objection_to(*replica.pod); objection && !outcome.node.empty()) {
    outcome.node = {};
    outcome.message = *objection;
    api_server_.cluster().erase(Kind::Pod, replica.pod->meta.key());
  }
  if (const PodInfo* placed = api_server_.cluster().pods().find(replica.pod->meta.key());
      placed != nullptr && !outcome.node.empty())
    outcome.devices = placed->devices;
  result_.simulation.pods.push_back(std::move(outcome));
}

void DisruptionSimulation::finish() {
  if (api_server_.retry_passed_over()) schedule_waiting(api_server_, outage_.schedulers());
  judge_by_pools(api_server_, autoscaler_);
  follow_victims();
  for (const ReplicaPtr& replica : followed_) note_outcome(*replica);
  std::ranges::move(replacer_.missing(), std::back_inserter(result_.simulation.pods));
  std::ranges::copy(replacer_.lost_pods(), std::back_inserter(result_.lost_pods));
  for (const std::vector<NotJudged>* more : {&api_server_.not_judged(), &replacer_.not_judged()})
    std::ranges::copy(*more, std::back_inserter(result_.simulation.not_judged));
  add_new(result_.simulation.not_judged, autoscaler_.not_judged());
  result_.simulation.new_nodes = autoscaler_.added();
  result_.workloads = tally_.changes(result_);
}

}  // namespace berth::analysis
