#include "analysis/missing_pods.h"

#include "base/format.h"
#include "simulation/admitted_pods.h"
#include "simulation/operators/expansion.h"

namespace berth::analysis {
namespace {

void predict(SimulatedApiServer& api_server, MissingPods& found) {
  const std::unique_ptr<Rollout> rollout = admit_rollout(api_server, {found.workload});
  const Progress& progress = rollout->progress();
  found.refusal = progress.refusal;
  found.rejected = progress.rejected;
  found.not_judged = api_server.caveats(*progress.sample).not_judged;
  if (controller_type(found.workload->kind) == ControllerType::DaemonSet &&
      !found.workload->status.desired_pods) {
    found.wanted = progress.replicas;
    const auto is_new = [](const ReplicaPtr& each) { return each->node.empty() && !each->waited_before; };
    if (api_server.snapshot().shows_room() && api_server.snapshot().accounts_for(Kind::Pod))
      found.missing = static_cast<int32_t>(std::ranges::count_if(progress.current, is_new)) + found.rejected;
  }
  found.missing = std::max(found.missing, found.rejected);
}

}  // namespace

std::string MissingPods::predicted() const {
  if (refusal) return refusal->message;
  if (!awaited) return {};
  return fmt::format("its controller waits for the pod {}, which {}", awaited->meta.name,
                     awaited->meta.terminating    ? "is being deleted on a node that is not ready"
                     : awaited->node_name.empty() ? "has no node"
                                                  : "is not ready");
}

std::vector<MissingPods> find_missing_pods(const Setup& setup,
                                           FunctionRef<bool(const WorkloadResource&)> is_chosen) {
  std::vector<RolloutStatus> troubled = troubled_rollouts(setup.snapshot, is_chosen);
  std::vector<MissingPods> all;
  if (troubled.empty()) return all;
  const Cluster::Transaction transaction(setup.snapshot.cluster());
  SimulatedApiServer api_server(setup.snapshot);
  for (RolloutStatus& status : troubled) {
    setup.meter("Admitting missing pods", &status - troubled.data(), std::ssize(troubled));
    MissingPods found{std::move(status)};
    if (!found.workload->pod.spec->containers.empty()) predict(api_server, found);
    if (found.stalled || found.missing > 0) all.push_back(std::move(found));
  }
  return all;
}

std::vector<MissingPods> find_all_missing_pods(const Setup& setup, const Symbol& ns) {
  const auto is_chosen = [&](const Object& each) { return ns.empty() || each.meta.ns == ns; };
  std::vector<MissingPods> all = find_missing_pods(setup, is_chosen);
  const CustomResources& resources = setup.snapshot.custom_resources();
  if (resources.all().empty() || !setup.snapshot.accounts_for(Kind::Pod)) return all;
  Expander expander(setup.snapshot);
  std::vector<Manifest> sets;
  for (const auto& [key, each] : resources.all()) {
    if (is_chosen(*each.object) && !is_made_by_operator(each))
      std::ranges::move(expander.expand(*resources.find(*each.object)).sets, std::back_inserter(sets));
  }
  const Cluster::Transaction transaction(setup.snapshot.cluster());
  SimulatedApiServer api_server(setup.snapshot);
  for (const Manifest& each : sets) {
    MissingPods found{{.workload = as<WorkloadResource>(each.object)}};
    const OperatedSet& set = *found.workload->operated;
    found.wanted = found.workload->replicas.value_or(0);
    if (set.controller || std::cmp_less_equal(found.wanted, set.current_pods.size()) ||
        found.wanted > kMostReplicas)
      continue;
    predict(api_server, found);
    if (found.refusal) all.push_back(std::move(found));
  }
  return all;
}

}  // namespace berth::analysis
