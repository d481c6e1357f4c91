#include "analysis/new_nodes.h"

#include "admission/new_pod.h"
#include "analysis/displacement.h"
#include "analysis/passing_taints.h"
#include "base/format.h"

namespace berth {
namespace {

NodePtr node_like(const Node& model, const Symbol& name) {
  const auto node = std::make_shared<Node>();
  const Symbol host = model.meta.labels->get(kHostnameLabel);
  node->kind = Kind::Node;
  node->meta.name = name;
  // Storage drivers repeat the host's name under keys of their own.
  node->meta.labels = model.meta.labels.edited([&](Labels& labels) {
    for (const auto& [key, value] : *model.meta.labels) {
      const bool names_host = key.view().ends_with("node") || key.view().ends_with("name");
      if (names_host && !value.empty() && (value == host || value == model.meta.name)) labels[key] = name;
    }
  });
  std::ranges::remove_copy_if(model.taints, std::back_inserter(node->taints), is_passing_taint);
  node->allocatable = model.allocatable;
  node->conditions =
      node->conditions.edited([](Labels& conditions) { conditions[Symbol("Ready")] = Symbol("True"); });
  return node;
}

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

void copy_node_bound_pods(Stage& stage, const NewNode& node, DaemonPods& pods) {
  for (const PodPtr& pod : node_bound_pods(stage.cluster(), node.model)) {
    const PodPtr copy = tied_copy(*pod, node.name);
    note_daemon_pod(pods, copy, stage.create_copy(copy));
  }
}

}  // namespace

std::vector<WorkloadPtr> unapplied_daemon_sets(const Cluster& cluster, std::span<const Manifest> manifests) {
  std::vector<WorkloadPtr> sets;
  for (const auto& [key, object] : cluster.objects().all(Kind::DaemonSet)) {
    const auto applies_it = [&, &name = key](const Manifest& each) {
      return each.object->kind == Kind::DaemonSet && each.object->meta.key() == name;
    };
    if (!object->meta.terminating && std::ranges::none_of(manifests, applies_it))
      sets.push_back(as<Workload>(object));
  }
  std::ranges::sort(sets, {}, [](const WorkloadPtr& set) { return set->meta.key(); });
  return sets;
}

std::vector<PodPtr> node_bound_pods(const Cluster& cluster, const Symbol& model) {
  const NodeId node = cluster.nodes().find(model);
  if (node == kNoNode) return {};
  std::vector<PodPtr> pods = pods_on(cluster, {&node, 1});
  std::erase_if(pods, [&](const PodPtr& pod) {
    return !is_node_bound(*pod) || pod->meta.terminating || controller_of(cluster, *pod);
  });
  return pods;
}

std::vector<NewNode> add_nodes(Cluster& cluster, const NodeOrder& order) {
  const Symbol& model = order.model->meta.name;
  const auto limits = as<CSINode>(cluster.objects().find(Kind::CSINode, {{}, model}));
  std::vector<NewNode> added;
  for (int number = 1; std::ssize(added) < order.count; ++number) {
    const Symbol name(fmt::format("{}-new-{}", model, number));
    if (cluster.nodes().find(name) != kNoNode) continue;
    cluster.put(node_like(*order.model, name));
    added.push_back({name, model});
    if (!limits) continue;
    const auto own_limits = std::make_shared<CSINode>(*limits);
    own_limits->meta.name = name;
    cluster.put(own_limits);
  }
  return added;
}

DaemonPods start_daemons(Stage& stage, std::span<const NewNode> nodes, std::span<const Manifest> manifests) {
  DaemonPods pods;
  if (nodes.empty()) return pods;
  for (const NewNode& node : nodes) copy_node_bound_pods(stage, node, pods);
  for (const WorkloadPtr& set : unapplied_daemon_sets(stage.cluster(), manifests)) {
    const Revision revision(stage.cluster(), set);
    const std::vector<Symbol> wanted = daemon_nodes(stage.cluster(), stage.scene().settings(), revision);
    for (const NewNode& node : nodes) {
      if (!std::ranges::binary_search(wanted, node.name)) continue;
      const NewPod pod = revision.pod_on(node.name);
      note_daemon_pod(pods, pod.pod, stage.create(pod));
    }
  }
  return pods;
}

}  // namespace berth
