#include "simulation/displacement.h"

#include "workloads/revision.h"

namespace berth::simulation {

bool is_mirror(const Pod& pod) {
  return pod.meta.controller->kind == "Node" || pod.meta.annotations->contains("kubernetes.io/config.mirror");
}

ReplacementPolicy replacement_policy(const Pod& pod) {
  const Symbol& owner = pod.meta.controller->kind;
  if (is_mirror(pod)) return ReplacementPolicy::Kubelet;
  if (controller_type(owner.view()) == ControllerType::DaemonSet) return ReplacementPolicy::SameNode;
  // A StatefulSet waits for the name to be free.
  if (pod.meta.terminating && controller_type(owner.view()) != ControllerType::StatefulSet)
    return ReplacementPolicy::AlreadyReplaced;
  return owner.empty() ? ReplacementPolicy::Never : ReplacementPolicy::AnyNode;
}

bool is_node_bound(const Pod& pod) {
  const ReplacementPolicy policy = replacement_policy(pod);
  return policy == ReplacementPolicy::SameNode || policy == ReplacementPolicy::Kubelet;
}

std::vector<PodPtr> pods_on(const Cluster& cluster, std::span<const NodeId> nodes) {
  std::vector<PodPtr> pods;
  for (const NodeId node : nodes) {
    for (const PodInfo* placed : cluster.nodes().pods(node)) pods.push_back(placed->pod);
  }
  std::ranges::sort(pods, {},
                    [](const PodPtr& pod) { return std::pair(pod->meta.ns.view(), pod->meta.name.view()); });
  return pods;
}

std::shared_ptr<Pod> unplaced(const Pod& pod) {
  auto copy = std::make_shared<Pod>(pod);
  copy->meta.terminating = false;
  copy->node_name = {};
  copy->status = {.resource_claims = pod.status.resource_claims};
  return copy;
}

std::shared_ptr<Pod> successor_copy(const Cluster& cluster, const Pod& pod) {
  WorkloadPtr maker = controller_of(cluster, pod);
  if (!maker) maker = workload_of(cluster, owner_of(cluster, pod));
  std::shared_ptr<Pod> copy = unplaced(pod);
  if (maker) copy->node_name = maker->pod.node_name;
  if (replacement_policy(pod) == ReplacementPolicy::SameNode && !pod.node_name.empty())
    copy->spec = tied_to(pod.spec, pod.node_name);
  return copy;
}

}  // namespace berth::simulation
