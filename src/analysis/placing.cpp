#include "analysis/placing.h"

#include "analysis/simulate.h"
#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

using State = Replica::State;

// A kubelet checks room, ports and labels, but neither cordons, NoSchedule taints nor other pods' rules.
std::string kubelet_objection(Engine& engine, const PodPtr& pod) {
  const Explanation explanation = engine.explain(pod);
  const auto node = std::ranges::find(explanation.nodes, pod->node_name, &NodeVerdict::name);
  if (node == explanation.nodes.end()) return fmt::format("there is no node {}", pod->node_name);
  std::vector<std::string> objections;
  for (const ExplainedReason& each : node->reasons) {
    if (each.plugin == "NodeResourcesFit" || each.plugin == "NodePorts" || each.plugin == "NodeAffinity")
      objections.push_back(each.reason.message());
  }
  if (objections.empty()) return {};
  return fmt::format("the kubelet of {} would refuse it: {}", pod->node_name, join(objections, ", "));
}

void place_on_named_node(Cluster& cluster, Engine& engine, Replica& replica) {
  replica.message = kubelet_objection(engine, replica.pod);
  if (!replica.message.empty()) return;
  cluster.put(replica.pod);
  replica.state = State::Placed;
  replica.node = replica.pod->node_name;
}

void spend_budgets(Cluster& cluster, const Pod& victim) {
  for (const PodGroup* group : cluster.objects().selecting(Kind::PodDisruptionBudget, victim.meta)) {
    auto budget = std::make_shared<PodDisruptionBudget>(static_cast<const PodDisruptionBudget&>(*group));
    budget->disruptions_allowed = std::max(budget->disruptions_allowed - 1, 0);
    cluster.put(budget);
  }
}

void record(Stage& stage, const Simulation& simulation) {
  for (const Outcome& outcome : simulation.pods) {
    Replica& replica = *stage.find(outcome.pod->meta.key());
    replica.state = outcome.node.empty() ? State::Waiting : State::Placed;
    replica.node = outcome.node;
    replica.message = outcome.message;
    std::ranges::copy(outcome.victims, std::back_inserter(replica.victims));
  }
  for (const Outcome& outcome : simulation.pods) {
    for (const Victim& victim : outcome.victims) {
      spend_budgets(stage.cluster(), *victim.pod);
      stage.evicted(victim.pod, *outcome.pod);
    }
  }
}

}  // namespace

int64_t place_waiting(Stage& stage, Schedulers& schedulers) {
  int64_t tried = 0;
  for (Replicas untried = stage.take_untried(); !untried.empty(); untried = stage.take_untried()) {
    std::vector<PodPtr> pods;
    for (const ReplicaPtr& replica : untried) {
      Engine* engine = stage.scene().shows_room() ? schedulers.find(*replica->pod) : nullptr;
      if (engine == nullptr) {
        replica->state = State::Unjudged;
      } else if (!replica->pod->node_name.empty()) {
        place_on_named_node(stage.cluster(), *engine, *replica);
      } else {
        pods.push_back(replica->pod);
      }
    }
    record(stage, simulate(stage.cluster(), schedulers, std::move(pods)));
    tried += std::ssize(untried);
  }
  return tried;
}

}  // namespace berth
