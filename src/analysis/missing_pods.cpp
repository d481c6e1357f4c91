#include "analysis/missing_pods.h"

#include "base/format.h"
#include "simulation/admitted_pods.h"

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

}  // namespace berth::analysis
