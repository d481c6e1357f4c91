#include "engine/engine.h"

#include "cluster/cluster.h"
#include "engine/preemption.h"

namespace berth {

Engine::Engine(const Cluster& cluster, const Profile& profile, uint64_t seed)
    : cluster_(cluster),
      honours_gates_(profile.honours_gates),
      preempts_(profile.preempts),
      filtering_(cluster, profile),
      scoring_(cluster, profile),
      random_(seed) {}

Rejection Engine::start(const PodPtr& pod) {
  pod_ = cluster_.describe(pod);
  return filtering_.start(pod_);
}

const NodeSet& Engine::feasible(const PodPtr& pod) {
  if (start(pod).fits()) return filtering_.filter(Verdicts::Keep::FeasibleOnly).feasible();
  no_nodes_.clear(cluster_.nodes().capacity());
  return no_nodes_;
}

NodeId Engine::usable_nomination() {
  const Symbol& name = pod_.pod->status.nominated_node;
  const NodeId node = name.empty() ? kNoNode : cluster_.nodes().find(name);
  Overlay none;
  return node != kNoNode && filtering_.fits(node, none).fits() ? node : kNoNode;
}

Failure Engine::diagnose(const Rejection& refusal) {
  Failure failure{.nodes = cluster_.nodes().count(), .before_filtering = !refusal.fits()};
  if (failure.nodes == 0) return failure;
  if (failure.before_filtering) {
    failure.rejections.add(refusal.plugin, refusal.reasons.front(), failure.nodes);
    return failure;
  }
  const Verdicts& verdicts = filtering_.filter(Verdicts::Keep::Reasons);
  failure.rejections = verdicts.tally();
  if (preempts_)
    failure.preemption = plan_preemption(cluster_, filtering_, pod_, verdicts.worth_preempting(), random_);
  return failure;
}

Decision Engine::decide(const PodPtr& pod) {
  Decision decision{.placement = {pod}};
  if (is_gated(*pod)) {
    decision.failure = {.nodes = cluster_.nodes().count(), .gated = true};
    return decision;
  }
  const Rejection refusal = start(pod);
  NodeId node = refusal.fits() ? usable_nomination() : kNoNode;
  decision.by_nomination = node != kNoNode;
  if (decision.by_nomination) {
    decision.feasible = decision.tied = 1;
  } else if (refusal.fits()) {
    const NodeSet& nodes = filtering_.filter(Verdicts::Keep::FeasibleOnly).feasible();
    decision.feasible = static_cast<int>(nodes.count());
    if (decision.feasible > 0) {
      const NodeSet& winners = decision.feasible == 1 ? nodes : best(nodes);
      decision.tied = static_cast<int>(winners.count());
      node = winners.nth(random_.below(decision.tied));
    }
  }
  if (node == kNoNode) {
    decision.failure = diagnose(refusal);
  } else {
    decision.placement.node = cluster_.nodes().name(node);
    filtering_.reserve(node, decision.placement);
  }
  return decision;
}

Explanation Engine::explain(const PodPtr& pod) {
  Explanation explanation{decide(pod)};
  const NodeSet& nodes = feasible(pod);
  if (!nodes.empty()) best(nodes);
  for (const NodeId node : cluster_.nodes().present()) {
    NodeVerdict& verdict = explanation.nodes.emplace_back();
    verdict.name = cluster_.nodes().name(node);
    if (!nodes.contains(node)) {
      verdict.reasons = filtering_.explain(node);
      continue;
    }
    verdict.scores = scoring_.explain(node);
    for (const PluginScore& part : verdict.scores) verdict.total += part.score * part.weight;
  }
  std::ranges::sort(explanation.nodes, {}, &NodeVerdict::name);
  return explanation;
}

}  // namespace berth
