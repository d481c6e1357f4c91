#include "simulation/kubelet.h"

#include "base/format.h"
#include "base/text.h"
#include "cluster/cluster.h"

namespace berth::simulation {

Explanation explain_to_kubelet(const Cluster& cluster, Engine& engine, const PodPtr& pod) {
  Explanation explanation = engine.explain(pod);
  Decision& decision = explanation.decision;
  const auto verdict = std::ranges::find(explanation.nodes, pod->node_name, &NodeVerdict::name);
  if (decision.failure) decision.failure->preemption = {};
  if (verdict == explanation.nodes.end()) return explanation;
  const Node& node = cluster.nodes()[cluster.nodes().find(pod->node_name)];
  std::erase_if(verdict->reasons, [&](const ExplainedReason& each) {
    return each.reason.code->kubelet_refuses == nullptr || !each.reason.code->kubelet_refuses(*pod, node);
  });
  if (verdict->feasible()) decision = {.placement = {pod, pod->node_name}, .feasible = 1, .tied = 1};
  return explanation;
}

std::string kubelet_objection(const Cluster& cluster, Engine& engine, const PodPtr& pod) {
  const Explanation explanation = explain_to_kubelet(cluster, engine, pod);
  const auto node = std::ranges::find(explanation.nodes, pod->node_name, &NodeVerdict::name);
  if (node == explanation.nodes.end()) return fmt::format("there is no node {}", pod->node_name);
  if (node->feasible()) return {};
  std::vector<std::string> objections;
  objections.reserve(node->reasons.size());
  for (const ExplainedReason& each : node->reasons) objections.push_back(each.reason.message());
  return fmt::format("the kubelet of {} would refuse it: {}", pod->node_name, join(objections, ", "));
}

}  // namespace berth::simulation
