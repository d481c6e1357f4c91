// The part of Engine that gives verdicts on nodes.
#include "cluster/cluster.h"
#include "engine/engine.h"

namespace berth::engine {

NodeVerdict Engine::verdict_on(NodeId node, const std::optional<NodeSet>& feasible, const Pod& pod) {
  NodeVerdict verdict{cluster_.nodes().name(node)};
  if (!feasible) {
    verdict.reasons = {{std::string(kBudgetName), over_budget(pod)}};
  } else if (!feasible->contains(node)) {
    verdict.reasons = filtering_.explain(node);
  } else {
    verdict.scores = scoring_.explain(node);
    verdict.total = total_of(verdict.scores);
  }
  return verdict;
}

std::vector<NodeVerdict> Engine::verdicts(const PodPtr& pod, const NodeSet& nodes) {
  const std::optional<NodeSet> feasible = score_feasible(pod);
  std::vector<NodeVerdict> all;
  for (const NodeId node : nodes) all.push_back(verdict_on(node, feasible, *pod));
  return all;
}

Explanation Engine::explain(const PodPtr& pod) {
  Explanation explanation{decide(pod), verdicts(pod, cluster_.nodes().present())};
  std::ranges::sort(explanation.nodes, {}, &NodeVerdict::name);
  explanation.node_count = cluster_.nodes().count();
  explanation.feasible_count =
      static_cast<int>(std::ranges::count_if(explanation.nodes, &NodeVerdict::feasible));
  return explanation;
}

// The winner is first among its equals.
void Engine::add_best(Explanation& explanation, const std::optional<NodeSet>& feasible, const Symbol& with) {
  NodeSet left = *feasible;
  const auto add = [&](NodeId node) {
    explanation.nodes.push_back(verdict_on(node, feasible, *pod_.pod));
    left.erase(node);
  };
  for (const Symbol& name : {explanation.decision.placement.node, with}) {
    if (const NodeId node = cluster_.nodes().find(name); node != kNoNode && left.contains(node)) add(node);
  }
  for (size_t totals = 0; totals < Summary::kTotals && !left.empty(); ++totals) {
    const NodeSet tied = scoring_.best_among(left);
    std::vector<NodeId> first;
    for (const NodeId node : tied) first.push_back(node);
    const size_t shown = std::min(first.size(), Summary::kWithEachTotal);
    std::ranges::partial_sort(first, first.begin() + static_cast<ptrdiff_t>(shown), {},
                              [&](NodeId node) { return cluster_.nodes().name(node).view(); });
    std::ranges::for_each(std::span(first).first(shown), add);
    explanation.nodes.back().stands_for += static_cast<int>(first.size() - shown);
    left -= tied;
  }
}

Explanation Engine::explain(const PodPtr& pod, const Summary& summary) {
  Explanation explanation{.decision = decide(pod), .node_count = cluster_.nodes().count()};
  const std::optional<NodeSet> feasible = score_feasible(pod);
  NodeSet unfit = cluster_.nodes().present();
  if (feasible) {
    explanation.feasible_count = static_cast<int>(feasible->count());
    unfit -= *feasible;
    add_best(explanation, feasible, summary.with);
  }
  const std::vector<Miss> misses = feasible ? filtering_.misses(unfit) : std::vector<Miss>(unfit.size());
  size_t groups = 0;
  for (const MissGroup& group : nearest_groups(cluster_, unfit, misses, Summary::kInEachGroup)) {
    if (++groups > Summary::kGroups) {
      explanation.further_off += group.nodes;
      continue;
    }
    for (const NodeId node : group.nearest) explanation.nodes.push_back(verdict_on(node, feasible, *pod));
    explanation.nodes.back().stands_for += group.nodes - static_cast<int>(group.nearest.size());
  }
  std::ranges::sort(explanation.nodes, {}, &NodeVerdict::name);
  return explanation;
}

}  // namespace berth::engine
