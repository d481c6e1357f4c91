#include "analysis/roll/roll.h"

#include <algorithm>

#include "analysis/roll/roll_fixes.h"
#include "analysis/what_if/scenario.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/input_gaps.h"
#include "simulation/pools/do_not_disrupt.h"

namespace berth::analysis {
namespace {

Result<std::vector<Symbol>> rolled_nodes(const Cluster& cluster, std::span<const std::string> values) {
  NodeSet all(cluster.nodes().capacity());
  for (const std::string& value : values) {
    const Result<NodeSet> nodes = choose_nodes(cluster, value);
    if (!nodes) return fail(fmt::format("--roll {}: {}", value, nodes.error().cause));
    all |= *nodes;
  }
  std::vector<Symbol> names;
  for (const NodeId id : all) names.push_back(cluster.nodes().name(id));
  std::ranges::sort(names);
  return names;
}

Result<RollTerms> terms_of(const ClusterSnapshot& snapshot, std::span<const Symbol> nodes,
                           const RollOrder& order) {
  if (std::min(order.surge, order.max_unavailable) < 0 ||
      std::max(order.surge, order.max_unavailable) > kMostNewNodes)
    return fail(fmt::format("--surge and --max-unavailable must be from 0 to {}", kMostNewNodes));
  if (order.surge + order.max_unavailable == 0) return fail("--surge and --max-unavailable cannot both be 0");
  RollTerms terms{order.surge, order.max_unavailable};
  if (order.type.empty()) return terms;
  const std::vector<NodeType> types = types_for(snapshot, nodes, true);
  std::vector<std::string_view> names;
  for (const NodeType& each : types) {
    if (names.emplace_back(each.name.view()) == order.type) terms.type = each;
  }
  if (terms.type) return terms;
  return fail(fmt::format(
      "--to {}: no node has that type, and the settings give no pool such a type with its allocatable{}",
      order.type, did_you_mean(order.type, names)));
}

// From the cluster's own nodes, before the scenario, to those at the end.
void compare_with(WhatIf& result, const WhatIf& first) {
  std::map<Symbol, NodeChange> nodes;
  for (NodeChange each : first.nodes) {
    if (each.role == NodeChange::Role::Kept) each.role = NodeChange::Role::Drained;
    each.after = {};
    nodes.emplace(each.name, each);
  }
  for (const NodeChange& each : result.nodes) {
    NodeChange& node = nodes
                           .try_emplace(each.name, NodeChange{each.name, each.zone, NodeChange::Role::Added,
                                                              each.allocatable})
                           .first->second;
    if (node.role == NodeChange::Role::Drained) node.role = NodeChange::Role::Kept;
    node.after = each.before;
  }
  result.nodes.clear();
  for (const auto& [name, each] : nodes) result.nodes.push_back(each);
}

// What the scenario did comes first, but for the pods that the roll has had since.
void prepend(WhatIf& result, const WhatIf& first) {
  Set<ObjectKey> later;
  for (const Outcome& each : result.simulation.pods) later.insert(each.pod->meta.key());
  for (const LostPod& each : result.lost_pods) later.insert(each.pod->meta.key());
  Simulation simulation = first.simulation;
  std::erase_if(simulation.pods, [&](const Outcome& each) { return later.contains(each.pod->meta.key()); });
  std::ranges::move(result.simulation.pods, std::back_inserter(simulation.pods));
  std::ranges::move(result.simulation.new_nodes, std::back_inserter(simulation.new_nodes));
  add_new(simulation.not_judged, result.simulation.not_judged);
  simulation.groups = std::move(result.simulation.groups);
  result.simulation = std::move(simulation);
  result.lost_pods.insert(result.lost_pods.begin(), first.lost_pods.begin(), first.lost_pods.end());
  for (const BrokenGang& each : first.broken_gangs) {
    if (std::ranges::count(result.broken_gangs, each.gang, &BrokenGang::gang) == 0)
      result.broken_gangs.push_back(each);
  }
  compare_with(result, first);
}

// A node that came later may reach a volume that none did when its pod left.
void drop_reached_volumes(WhatIf& result) {
  Set<ObjectKey> placed;
  for (const Outcome& each : result.simulation.pods) {
    if (!each.node.empty()) placed.insert(each.pod->meta.key());
  }
  std::erase_if(result.left_data, [&](const LeftData& each) {
    return each.type == LeftData::Type::Volume && placed.contains(each.pod->meta.key());
  });
}

// kubectl drain does not heed the annotation, and neither does the roll.
std::vector<NotJudged> karpenter_objections(const Cluster& cluster, std::span<const Symbol> nodes) {
  std::map<Symbol, std::vector<std::string>> held;
  for (const Symbol& name : nodes) {
    const NodeId id = cluster.nodes().find(name);
    const ObjectMeta& meta = cluster.nodes()[id].meta;
    const auto objects = [&](const PodInfo* each) {
      return !each->meta().terminating && asks_not_to_be_disrupted(*each->pod, cluster.now());
    };
    if (const Symbol* pool = meta.labels->find(kKarpenterPoolLabel);
        pool != nullptr && (meta.annotations->get(kDoNotDisrupt) == "true" ||
                            std::ranges::any_of(cluster.nodes().pods(id), objects)))
      held[*pool].push_back(name.str());
  }
  std::vector<NotJudged> all;
  all.reserve(held.size());
  for (const auto& [pool, names] : held)
    all.push_back(
        {fmt::format("NodePool/{}", pool),
         fmt::format("if Karpenter does the roll, it may leave out {}{}, for {} on the node or on a pod",
                     names.front(), names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "",
                     kDoNotDisrupt)});
  return all;
}

}  // namespace

Result<Roll> roll(const Setup& setup, std::span<const Manifest> manifests, const Scenario& scenario,
                  const RollOrder& order) {
  ClusterSnapshot& snapshot = setup.snapshot;
  if (!scenario.drain.empty() || !scenario.lose.empty())
    return fail("--roll does not go with --drain or --lose");
  Result<std::vector<Symbol>> nodes = rolled_nodes(snapshot.cluster(), order.nodes);
  if (!nodes) return fail(nodes.error());
  const Result<RollTerms> terms = terms_of(snapshot, *nodes, order);
  if (!terms) return fail(terms.error());
  EvictionApi evictions(snapshot.cluster(), snapshot.waiting());
  const Result<WhatIf> first = what_if(setup, manifests, scenario);
  if (!first) return fail(first.error());

  RollStart start{setup, evictions, std::move(*nodes)};
  for (const Outcome& each : first->simulation.pods) {
    // A DaemonSet's pod ends with its node.
    if (each.node.empty() && !each.rejected && !is_node_bound(*each.pod) && !each.refused_by_kubelet)
      start.waiting.push_back(each.pod);
  }
  evictions.start(start.waiting);
  Roll result = run_roll(start, *terms).roll;
  if (std::optional<std::vector<RollFix>> fixes =
          order.searches_fixes ? roll_fixes(start, *terms, result) : std::nullopt) {
    result.fixes = std::move(*fixes);
    result.fixes_searched = true;
  }
  prepend(result.what_if, *first);
  drop_reached_volumes(result.what_if);
  add_new(result.what_if.simulation.not_judged, karpenter_objections(snapshot.cluster(), start.nodes));
  for (const auto& [kind, consequence] :
       {std::pair{Kind::PodDisruptionBudget, "no eviction was taken to be refused"},
        {Kind::DaemonSet, "new nodes got copies of their old ones' DaemonSet pods"}}) {
    if (!snapshot.accounts_for(kind))
      result.what_if.simulation.not_judged.push_back(missing_kind(kind, consequence));
  }
  return result;
}

}  // namespace berth::analysis
