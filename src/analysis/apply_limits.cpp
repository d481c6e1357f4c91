#include "analysis/apply_limits.h"

#include "analysis/what_if/new_nodes.h"
#include "base/format.h"
#include "simulation/controllers/rollout.h"

namespace berth::analysis {
namespace {

constexpr size_t kMostContainers = 500;
// The labels, taints and resources of all new nodes.
constexpr int64_t kMostNewNodeEntries = int64_t{100} * kMostNewNodes;

tl::unexpected<Error> past_limit(const Manifest& manifest, const std::string& cause) {
  return fail(fmt::format("{}: {}", subject_of(*manifest.object), cause), manifest.source);
}

int64_t pods_at_once(const WorkloadResource& workload, int32_t replicas) {
  return std::max(std::min(replicas, workload.job.completions.value_or(INT32_MAX)), 0);
}

Result<> check_manifest_limits(const Manifest& manifest) {
  const Object& object = *manifest.object;
  const auto* workload = object.kind == Kind::Pod ? nullptr : static_cast<const WorkloadResource*>(&object);
  const PodSpec& spec = workload != nullptr ? *workload->pod.spec : *static_cast<const Pod&>(object).spec;
  if (spec.containers.size() + spec.init_containers.size() > kMostContainers)
    return past_limit(manifest, fmt::format("it has more than {} containers", kMostContainers));
  const int64_t replicas = workload != nullptr ? pods_at_once(*workload, workload->replicas.value_or(0)) : 0;
  if (replicas <= kMostReplicas) return {};
  return past_limit(manifest,
                    fmt::format("it asks for {} pods, and the limit is {}, as for a whole Kubernetes cluster",
                                replicas, kMostReplicas));
}

Result<> check_order_limits(std::span<const NodeOrder> orders) {
  int64_t nodes = 0;
  int64_t entries = 0;
  for (const auto& [model, count] : orders) {
    nodes += count;
    entries += count * (std::ranges::distance(*model->meta.labels) + std::ssize(model->taints) +
                        std::ranges::distance(model->allocatable));
  }
  if (nodes <= kMostNewNodes && entries <= kMostNewNodeEntries) return {};
  return fail(
      fmt::format("--add-nodes: the limit is {} new nodes in all, with {} labels, taints and resources",
                  kMostNewNodes, kMostNewNodeEntries));
}

// Counts what a command would make, and makes none of it.
class MadeObjects {
 public:
  // For the pods of a DaemonSet. is_applied is false for the cluster's own, which makes only those of new
  // nodes.
  using DaemonCount = FunctionRef<int64_t(const WorkloadPtr& set, bool is_applied)>;

  MadeObjects(const Cluster& cluster, DaemonCount daemon_pods)
      : cluster_(cluster), daemon_pods_(daemon_pods) {}

  Result<> check(std::span<const Manifest> manifests, std::span<const NodeOrder> orders) {
    for (const Manifest& manifest : manifests) {
      if (!is_workload(manifest.object->kind)) continue;
      const WorkloadPtr workload = as<WorkloadResource>(manifest.object);
      add(*workload, controller_type(workload->kind) == ControllerType::DaemonSet
                         ? daemon_pods_(workload, true)
                         : replicas_of(*workload));
      if (is_past())
        return past_limit(manifest,
                          fmt::format("with it, the workloads ask for {}; apply fewer at a time", excess()));
    }
    if (orders.empty()) return {};
    for (const NodeOrder& order : orders)
      pods_ += order.count * std::ssize(NodeTemplate::like(cluster_, *order.model).pods);
    for (const WorkloadPtr& set : unapplied_daemon_sets(cluster_, manifests)) {
      if (!is_past()) add(*set, daemon_pods_(set, false));
    }
    if (!is_past()) return {};
    return fail(fmt::format("--add-nodes: with the new nodes' own, that makes {}; add fewer", excess()));
  }

 private:
  // A manifest that gives no count keeps the cluster's.
  int64_t replicas_of(const WorkloadResource& workload) const {
    const WorkloadPtr stored =
        as<WorkloadResource>(cluster_.objects().find(workload.kind, workload.meta.key()));
    const int32_t replicas = workload.replicas.value_or(stored ? stored->replicas.value_or(1) : 1);
    return pods_at_once(workload, std::min(replicas, kMostReplicas));
  }

  void add(const WorkloadResource& workload, int64_t pods) {
    pods_ += pods;
    claims_ += pods * (std::ssize(workload.claim_templates) + std::ssize(workload.pod.ephemeral_claims));
  }

  bool is_past() const { return std::max(pods_, claims_) > kMostMadeObjects; }
  std::string excess() const {
    return fmt::format("more than {} {}", kMostMadeObjects, pods_ > kMostMadeObjects ? "pods" : "claims");
  }

  const Cluster& cluster_;
  DaemonCount daemon_pods_;
  int64_t pods_ = 0;
  int64_t claims_ = 0;
};

Result<> check_with_every_node(const Cluster& cluster, std::span<const Manifest> manifests,
                               std::span<const NodeOrder> orders) {
  int64_t added = 0;
  for (const NodeOrder& order : orders) added += order.count;
  const int64_t others =
      cluster.nodes().count() +
      std::ranges::count(manifests, Kind::Node, [](const Manifest& each) { return each.object->kind; });
  const auto count = [&](const WorkloadPtr& /*set*/, bool is_applied) {
    return added + (is_applied ? others : 0);
  };
  return MadeObjects(cluster, count).check(manifests, orders);
}

// One copy of a model stands for all.
Result<> check_with_selected_nodes(ClusterSnapshot& snapshot, std::span<const Manifest> manifests,
                                   std::span<const NodeOrder> orders) {
  Cluster& cluster = snapshot.cluster();
  const Cluster::Transaction transaction(cluster);
  for (const Manifest& manifest : manifests) {
    if (manifest.object->kind == Kind::Node) cluster.put(manifest.object);
  }
  Map<Symbol, int64_t> copies;
  for (const NodeOrder& order : orders)
    copies[add_nodes(cluster, {order.model, 1}).front().name] = order.count;
  const auto count = [&](const WorkloadPtr& set, bool is_applied) {
    int64_t pods = 0;
    for (const Symbol& node : daemon_nodes(cluster, snapshot.settings(), Revision(cluster, set))) {
      const int64_t* alike = lookup(copies, node);
      pods += alike != nullptr ? *alike : static_cast<int64_t>(is_applied);
    }
    return pods;
  };
  return MadeObjects(cluster, count).check(manifests, orders);
}

}  // namespace

Result<> check_apply_limits(ClusterSnapshot& snapshot, std::span<const Manifest> manifests,
                            std::span<const NodeOrder> orders) {
  for (const Manifest& manifest : manifests) {
    if (!manifest.makes_pods()) continue;
    if (auto checked = check_manifest_limits(manifest); !checked) return checked;
  }
  if (auto checked = check_order_limits(orders); !checked) return checked;
  // Nearly all input passes even if each DaemonSet wants every node, which is far quicker to count.
  if (check_with_every_node(snapshot.cluster(), manifests, orders)) return {};
  return check_with_selected_nodes(snapshot, manifests, orders);
}

}  // namespace berth::analysis
