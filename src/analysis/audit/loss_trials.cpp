#include "analysis/audit/loss_trials.h"

#include "simulation/displacement.h"

namespace berth::analysis {
namespace {

// The one rule for which a failed node differs from a tainted one.
bool spreads_over_tolerated_nodes(const PodPtr& pod) {
  return std::ranges::any_of(*pod->spec->topology_spread, [](const TopologySpreadConstraint& each) {
    return each.when_unsatisfiable == TopologySpreadConstraint::Action::DoNotSchedule &&
           each.node_taints_policy == TopologySpreadConstraint::Policy::Honor;
  });
}

}  // namespace

std::vector<PodPtr> LossTrials::replace(std::span<const PodPtr> gone, RemovalCause cause, Loss& loss) {
  std::vector<RemovedPod> removed;
  removed.reserve(gone.size());
  for (const PodPtr& pod : gone) removed.push_back(remove_pod(cluster_, pod, cause));
  std::vector<PodPtr> replacements;
  for (const RemovedPod& each : removed) {
    if (!is_replaced(cluster_, each)) {
      if (const std::optional<LostPod> lost = as_lost(cluster_, each)) loss.lost.push_back(*lost);
      continue;
    }
    PodPtr successor = successor_copy(cluster_, *each.pod);
    if (std::optional<std::string> objection = outage_.objection_to(*successor)) {
      loss.pending.push_back({.pod = std::move(successor), .message = std::move(*objection)});
      loss.least_choice = 0;
    } else {
      replacements.push_back(std::move(successor));
    }
  }
  return replacements;
}

Loss LossTrials::lose(std::span<const NodeId> nodes, Autoscaler* autoscaler) {
  const Cluster::Transaction transaction(cluster_);
  outage_.fail(nodes);
  std::vector<PodPtr> gone = pods_on(cluster_, nodes);
  Loss loss;
  std::vector<PodPtr> waiting = replace(gone, RemovalCause::NodeLoss, loss);
  // No node is added for a pod that only waits for the taints.
  bool tainted = autoscaler != nullptr && std::ranges::any_of(waiting, spreads_over_tolerated_nodes);
  if (tainted) outage_.taint();
  while (!waiting.empty()) {
    Simulation round = autoscaler != nullptr
                           ? simulate(cluster_, schedulers(), *autoscaler, std::exchange(waiting, {}))
                           : simulate(cluster_, schedulers(), std::exchange(waiting, {}));
    if (autoscaler != nullptr) add_new(loss.not_judged, round.not_judged);
    gone.clear();
    for (Outcome& outcome : round.pods) {
      for (const Victim& victim : outcome.victims) gone.push_back(victim.pod);
      loss.least_choice = std::min(loss.least_choice, outcome.choice);
      if (!outcome.node.empty()) {
        ++loss.replaced;
      } else if (!tainted && spreads_over_tolerated_nodes(outcome.pod)) {
        waiting.push_back(outcome.pod);
      } else {
        loss.pending.push_back(std::move(outcome));
      }
    }
    if (!waiting.empty() && !std::exchange(tainted, true)) outage_.taint();
    std::ranges::move(replace(gone, RemovalCause::Preemption, loss), std::back_inserter(waiting));
  }
  if (autoscaler == nullptr) return loss;
  loss.new_nodes = autoscaler->added();
  autoscaler->forget();
  return loss;
}

}  // namespace berth::analysis
