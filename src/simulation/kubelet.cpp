#include "simulation/kubelet.h"

#include "base/format.h"
#include "base/text.h"
#include "cluster/cluster.h"

namespace berth::simulation {
namespace {

void keep_kubelets_reasons(const Cluster& cluster, const Pod& pod, NodeVerdict& verdict) {
  const Node& node = cluster.nodes()[cluster.nodes().find(pod.node_name)];
  std::erase_if(verdict.reasons, [&](const ExplainedReason& each) {
    return each.reason.code->kubelet_refuses == nullptr || !each.reason.code->kubelet_refuses(pod, node);
  });
}

}  // namespace

Explanation explain_to_kubelet(const Cluster& cluster, Engine& engine, const PodPtr& pod) {
  Explanation explanation = engine.explain(pod);
  Decision& decision = explanation.decision;
  const auto verdict = std::ranges::find(explanation.nodes, pod->node_name, &NodeVerdict::name);
  if (decision.failure) decision.failure->preemption = {};
  if (verdict == explanation.nodes.end()) return explanation;
  keep_kubelets_reasons(cluster, *pod, *verdict);
  if (!verdict->feasible()) return explanation;
  decision = {.placement = {pod, pod->node_name}, .feasible = 1, .tied = 1};
  explanation.feasible_count =
      static_cast<int>(std::ranges::count_if(explanation.nodes, &NodeVerdict::feasible));
  return explanation;
}

std::string kubelet_objection(const Cluster& cluster, Engine& engine, const PodPtr& pod) {
  const NodeId id = cluster.nodes().find(pod->node_name);
  if (id == kNoNode || !cluster.nodes().present().contains(id))
    return fmt::format("there is no node {}", pod->node_name);
  NodeSet only(cluster.nodes().capacity());
  only.insert(id);
  NodeVerdict verdict = std::move(engine.verdicts(pod, only).front());
  keep_kubelets_reasons(cluster, *pod, verdict);
  if (verdict.feasible()) return {};
  std::vector<std::string> objections;
  objections.reserve(verdict.reasons.size());
  for (const ExplainedReason& each : verdict.reasons) objections.push_back(each.reason.message());
  return fmt::format("the kubelet of {} would refuse it: {}", pod->node_name, join(objections, ", "));
}

}  // namespace berth::simulation
