#include "analysis/what_if/new_nodes.h"

#include "admission/new_pod.h"
#include "base/format.h"
#include "simulation/displacement.h"

namespace berth::analysis {
namespace {

void note_daemon_pod(DaemonPods& pods, const PodPtr& pod, const tl::expected<ReplicaPtr, Refusal>& created) {
  if (created) return pods.created.push_back(*created);
  pods.rejected.push_back({.pod = pod, .message = created.error().message, .rejected = true});
}

// As a DaemonSet's controller would tie it there.
PodPtr tied_copy(const Pod& pod, const Symbol& node) {
  const std::shared_ptr<Pod> copy = unplaced(pod);
  copy->meta.name = Symbol(fmt::format("{}.{}", pod.meta.name, node));
  copy->meta.uid = made_up_uid(copy->meta.key());
  copy->spec = tied_to(pod.spec, node);
  // The kubelet runs a static pod whatever the node's taints.
  if (is_mirror(pod)) {
    const Interned<Tolerations> all(Tolerations{{.op = Toleration::Operator::Exists}});
    copy->spec = copy->spec.edited([&all](PodSpec& spec) { spec.tolerations = all; });
  }
  return copy;
}

void copy_node_bound_pods(SimulatedApiServer& api_server, const NewNode& node, DaemonPods& pods) {
  for (const PodPtr& pod : node.from->pods) {
    if (controller_of(api_server.cluster(), *pod)) continue;
    const PodPtr copy = tied_copy(*pod, node.name);
    note_daemon_pod(pods, copy, api_server.create_copy(copy));
  }
}

}  // namespace

std::vector<WorkloadPtr> unapplied_daemon_sets(const Cluster& cluster, std::span<const Manifest> manifests) {
  std::vector<WorkloadPtr> sets;
  for (const WorkloadKind& kind : workload_kinds()) {
    if (kind.controller != ControllerType::DaemonSet) continue;
    for (const auto& [key, object] : cluster.objects().all(kind.kind)) {
      const auto applies_it = [&, &name = key](const Manifest& each) {
        return each.object->kind == kind.kind && each.object->meta.key() == name;
      };
      if (!object->meta.terminating && std::ranges::none_of(manifests, applies_it))
        sets.push_back(as<WorkloadResource>(object));
    }
  }
  std::ranges::sort(sets, {}, [](const WorkloadPtr& set) { return set->meta.key(); });
  return sets;
}

std::vector<NewNode> add_nodes(Cluster& cluster, const NodeOrder& order) {
  const auto from = std::make_shared<const NodeTemplate>(NodeTemplate::like(cluster, *order.model));
  std::vector<NewNode> added;
  for (int number = 1; std::ssize(added) < order.count; ++number) {
    const Symbol name(fmt::format("{}-new-{}", order.model->meta.name, number));
    if (cluster.nodes().find(name) != kNoNode) continue;
    from->add_to(cluster, name);
    added.push_back({name, from});
  }
  return added;
}

DaemonPods start_daemons(SimulatedApiServer& api_server, std::span<const NewNode> nodes,
                         std::span<const Manifest> manifests) {
  DaemonPods pods;
  if (nodes.empty()) return pods;
  for (const NewNode& node : nodes) copy_node_bound_pods(api_server, node, pods);
  for (const WorkloadPtr& set : unapplied_daemon_sets(api_server.cluster(), manifests)) {
    const Revision revision(api_server.cluster(), set);
    const std::vector<Symbol> wanted =
        daemon_nodes(api_server.cluster(), api_server.snapshot().settings(), revision);
    for (const NewNode& node : nodes) {
      if (!std::ranges::binary_search(wanted, node.name)) continue;
      const NewPod pod = revision.pod_on(node.name);
      note_daemon_pod(pods, pod.pod, api_server.create(pod));
    }
  }
  return pods;
}

}  // namespace berth::analysis
