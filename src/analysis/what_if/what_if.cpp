#include "analysis/what_if/what_if.h"

#include "analysis/apply_limits.h"
#include "analysis/what_if/disruption_simulation.h"
#include "analysis/what_if/leaving.h"
#include "analysis/what_if/new_nodes.h"
#include "api/selector_text.h"
#include "base/format.h"
#include "simulation/admitted_pods.h"
#include "simulation/displacement.h"
#include "simulation/input_gaps.h"

namespace berth::analysis {
namespace {

// A scenario, with its names looked up.
struct ResolvedScenario {
  NodeSet drained;
  NodeSet lost;
  std::vector<NodeOrder> orders;
  std::vector<Manifest> manifests;
  std::vector<Selector> outages;  // a pool gets no node that one of these would pick
};

tl::unexpected<Error> flag_error(std::string_view flag, std::string_view value, const Error& error) {
  return fail(fmt::format("{} {}: {}", flag, value, error.cause));
}

Result<NodeSet> choose_all(const Cluster& cluster, std::string_view flag,
                           const std::vector<std::string>& values) {
  NodeSet all(cluster.nodes().capacity());
  for (const std::string& value : values) {
    const Result<NodeSet> nodes = choose_nodes(cluster, value);
    if (!nodes) return flag_error(flag, value, nodes.error());
    all |= *nodes;
  }
  return all;
}

Result<ResolvedScenario> resolve_scenario(const ClusterSnapshot& snapshot,
                                          std::span<const Manifest> manifests, const Scenario& scenario) {
  const Cluster& cluster = snapshot.cluster();
  const Result<NodeSet> drained = choose_all(cluster, "--drain", scenario.drain);
  const Result<NodeSet> lost = choose_all(cluster, "--lose", scenario.lose);
  if (!drained || !lost) return fail(drained ? lost.error() : drained.error());
  ResolvedScenario resolved{*drained, *lost, {}, {manifests.begin(), manifests.end()}};
  resolved.drained -= resolved.lost;
  for (const std::string& value : scenario.lose) {
    if (const Result<Selector> selector = parse_selector(value);
        selector && cluster.nodes().find(Symbol(value)) == kNoNode)
      resolved.outages.push_back(*selector);
  }
  for (const std::string& value : scenario.add_nodes) {
    const Result<NodeOrder> order = parse_node_order(cluster, manifests, value);
    if (!order) return flag_error("--add-nodes", value, order.error());
    resolved.orders.push_back(*order);
    // A model that the cluster lacks is only a model.
    std::erase_if(resolved.manifests, [&](const Manifest& each) {
      return each.object == order->model && cluster.nodes().find(each.object->meta.name) == kNoNode;
    });
  }
  for (const std::string& value : scenario.scale) {
    Result<std::vector<Manifest>> scaled =
        with_scale(snapshot, std::move(resolved.manifests), scenario, value);
    if (!scaled) return flag_error("--scale", value, scaled.error());
    resolved.manifests = std::move(*scaled);
  }
  return resolved;
}

std::vector<NodeId> ids_in(const NodeSet& nodes) {
  std::vector<NodeId> ids;
  for (const NodeId node : nodes) ids.push_back(node);
  return ids;
}

// The kinds without which the answer could be too kind.
std::vector<NotJudged> gaps_of(const ClusterSnapshot& snapshot, const ResolvedScenario& resolved) {
  std::vector<NotJudged> gaps;
  const auto need = [&](Kind kind, std::string_view consequence) {
    if (!snapshot.accounts_for(kind)) gaps.push_back(missing_kind(kind, consequence));
  };
  need(Kind::Pod, "every node was taken to be empty");
  if (!resolved.drained.empty()) need(Kind::PodDisruptionBudget, "no eviction was taken to be refused");
  if (!resolved.orders.empty()) need(Kind::DaemonSet, "new nodes got copies of their model's DaemonSet pods");
  return gaps;
}

class WhatIfSimulation {
 public:
  WhatIfSimulation(const Setup& setup, ResolvedScenario resolved)
      : snapshot_(setup.snapshot),
        cluster_(snapshot_.cluster()),
        scenario_(std::move(resolved)),
        outage_(cluster_, setup.profiles, setup.seed) {}

  WhatIf run() {
    result_.simulation.not_judged = gaps_of(snapshot_, scenario_);
    const std::vector<NodeChange> before = measure_nodes(cluster_);
    const GangWatch gangs(cluster_);
    std::optional<EvictionApi> evictions;
    if (!scenario_.drained.empty()) evictions.emplace(cluster_, snapshot_.waiting());
    change_nodes();
    const AdmittedPods admitted = apply();
    const std::vector<PodPtr> on_lost = pods_on(cluster_, ids_in(scenario_.lost));
    const std::vector<PodPtr> on_drained = pods_on(cluster_, ids_in(scenario_.drained));
    result_.drain_flags = drain_flags_for(on_drained);
    for (const std::vector<PodPtr>* pods : {&on_lost, &on_drained})
      result_.node_bound_pods +=
          std::ranges::count_if(*pods, [](const PodPtr& pod) { return is_node_bound(*pod); });

    if (evictions) evictions->start(admitted.waiting);
    SimulatedApiServer api_server(snapshot_, std::span<const PodPtr>());
    NodeSet leaving = scenario_.drained;
    const auto is_available = [this](const Offering& offering) {
      return std::ranges::none_of(scenario_.outages, [&](const Selector& each) {
        return each.matches(*offering.sample->meta.labels);
      });
    };
    Autoscaler autoscaler(snapshot_, outage_.schedulers(), {.is_available = is_available});
    DisruptionSimulation disruption(api_server, outage_, autoscaler, leaving |= scenario_.lost, result_);
    const DaemonPods daemons = start_daemons(api_server, new_nodes_, scenario_.manifests);
    disruption.follow(daemons.created);
    disruption.settle();
    for (const PodPtr& pod : admitted.waiting) {
      if (!is_tied_to_lost_node(*pod)) disruption.follow({api_server.enqueue(pod)});
    }
    disruption.lose(on_lost);
    disruption.settle();
    if (evictions) disruption.drain(on_drained, *evictions);
    disruption.finish();

    for (const std::vector<Outcome>* rejected : {&admitted.rejected, &daemons.rejected})
      std::ranges::copy(*rejected, std::back_inserter(result_.simulation.pods));
    add_new(result_.simulation.not_judged, admitted.not_judged);
    result_.broken_gangs = gangs.broken();
    compare_nodes(before);
    result_.simulation.groups = sum_placed(snapshot_, result_.simulation);
    return std::move(result_);
  }

 private:
  void change_nodes() {
    for (const NodeOrder& order : scenario_.orders)
      std::ranges::move(add_nodes(cluster_, order), std::back_inserter(new_nodes_));
    for (const NodeId node : scenario_.drained) cordon_node(cluster_, node);
    outage_.fail(ids_in(scenario_.lost));
    outage_.taint();
  }

  // Also notes the running pods that a smaller count deletes.
  AdmittedPods apply() {
    std::vector<PodPtr> running;
    for (const Manifest& manifest : scenario_.manifests) {
      if (!is_workload(manifest.object->kind)) continue;
      const WorkloadResource& workload = *as<WorkloadResource>(manifest.object);
      if (Revision(cluster_, as<WorkloadResource>(manifest.object)).changes_template()) continue;
      for (const PodInfo* pod : placed_pods_of(cluster_, workload)) {
        if (!pod->meta().terminating) running.push_back(pod->pod);
      }
    }
    AdmittedPods admitted = take_in_pods(snapshot_, scenario_.manifests);
    std::ranges::sort(running, {}, [](const PodPtr& pod) { return pod->meta.key(); });
    for (const PodPtr& pod : running) {
      if (cluster_.pods().find(pod->meta.key()) == nullptr)
        result_.lost_pods.push_back({pod, LostPod::Cause::ScaledDown});
    }
    return admitted;
  }

  // A DaemonSet's Pending pod ends with its node.
  bool is_tied_to_lost_node(const Pod& pod) const {
    if (!is_node_bound(pod)) return false;
    NodeSet nodes = *cluster_.node_index().selected_by(*pod.spec);
    return nodes.count() == 1 && outage_.has_failed(cluster_.nodes().name(nodes.nth(0)));
  }

  NodeChange::Role role_of(const Symbol& name) const {
    const NodeId id = cluster_.nodes().find(name);
    if (scenario_.lost.contains(id)) return NodeChange::Role::Lost;
    return scenario_.drained.contains(id) ? NodeChange::Role::Drained : NodeChange::Role::Kept;
  }

  void compare_nodes(const std::vector<NodeChange>& before) {
    result_.nodes = measure_nodes(cluster_);
    for (NodeChange& node : result_.nodes) {
      const auto old = std::ranges::lower_bound(before, node.name, {}, &NodeChange::name);
      const bool is_new = old == before.end() || old->name != node.name;
      node.after = std::exchange(node.before, is_new ? NodeAmounts() : old->before);
      node.role = is_new ? NodeChange::Role::Added : role_of(node.name);
    }
  }

  ClusterSnapshot& snapshot_;
  Cluster& cluster_;
  ResolvedScenario scenario_;
  Outage outage_;
  std::vector<NewNode> new_nodes_;
  WhatIf result_;
};

}  // namespace

bool WhatIf::is_bad_news() const {
  const auto is_wanted = [](const LostPod& each) { return each.cause == LostPod::Cause::ScaledDown; };
  return simulation.pending() > 0 || !blockages.empty() || !std::ranges::all_of(lost_pods, is_wanted) ||
         !std::ranges::all_of(broken_gangs, &BrokenGang::is_whole_again);
}

Result<WhatIf> what_if(const Setup& setup, std::span<const Manifest> manifests, const Scenario& scenario) {
  if (!setup.snapshot.shows_room()) return fail("the cluster's input has no nodes");
  Result<ResolvedScenario> resolved = resolve_scenario(setup.snapshot, manifests, scenario);
  if (!resolved) return fail(resolved.error());
  if (const Result<> within = check_apply_limits(setup.snapshot, resolved->manifests, resolved->orders);
      !within)
    return fail(within.error());
  return WhatIfSimulation(setup, std::move(*resolved)).run();
}

}  // namespace berth::analysis
