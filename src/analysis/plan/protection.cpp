#include "analysis/plan/protection.h"

#include <algorithm>

#include "api/core/pod_signature.h"
#include "base/format.h"
#include "base/text.h"
#include "cluster/dead_nodes.h"
#include "simulation/gangs.h"
#include "simulation/pools/do_not_disrupt.h"

namespace berth::analysis {
namespace {

constexpr std::string_view kSafeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict";
constexpr std::string_view kScaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

// Where anything declares a pool, the nodes outside those are someone else's.
std::string why_node_stays(const ClusterSnapshot& snapshot, const Node& node) {
  const NodePools& pools = snapshot.pools();
  const NodePool* pool = pools.pool_of(node);
  const auto is_declared = [](const NodePool& each) { return each.origin != NodePool::Origin::Label; };
  if (is_control_plane(node)) return "it runs the control plane";
  if ((pool == nullptr || !is_declared(*pool)) && std::ranges::any_of(pools.all, is_declared))
    return "it is in no pool of an autoscaler or of the settings";
  for (const std::string_view key : {kDoNotDisrupt, kScaleDownDisabled}) {
    if (node.meta.annotations->get(key) == "true") return fmt::format("it has {}", key);
  }
  if (pool != nullptr && pool->forbids_disruption) return "its NodePool has a disruption budget of 0";
  return is_dead(snapshot.cluster(), node.meta.name) ? "its kubelet does not answer, so no drain would end"
                                                     : "";
}

bool has_unexcused_local_volume(const Pod& pod) {
  const Symbol listed =
      pod.meta.annotations->get("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes");
  const std::vector<std::string_view> excused = split(listed.view(), ',');
  return std::ranges::any_of(
      *pod.disk_volumes, [&](const Symbol& name) { return std::ranges::count(excused, name.view()) == 0; });
}

// To follow the pod's name. Karpenter heeds neither local volumes nor the namespace.
std::string why_pod_stays(const Cluster& cluster, const Pod& pod, bool is_karpenters) {
  const Symbol safe = pod.meta.annotations->get(kSafeToEvict);
  if (safe == "false" || safe == "on-completion") return fmt::format("has {}: {}", kSafeToEvict, safe);
  if (safe == "true" || is_karpenters) return {};
  if (has_unexcused_local_volume(pod)) return "has data in a hostPath or an emptyDir";
  // cluster-autoscaler's default for --blocking-system-pod-distruption-timeout.
  const bool is_young =
      pod.meta.created == Time() || cluster.now() <= pod.meta.created + std::chrono::hours(1);
  if (pod.meta.ns == "kube-system" && is_young &&
      cluster.objects().selecting(Kind::PodDisruptionBudget, pod.meta).empty())
    return "is in kube-system, has no PodDisruptionBudget, and is not known to be an hour old";
  return {};
}

class Protector {
 public:
  Protector(ClusterSnapshot& snapshot, Schedulers& schedulers, EvictionApi& evictions)
      : snapshot_(snapshot), cluster_(snapshot.cluster()), schedulers_(schedulers), evictions_(evictions) {}

  Map<Symbol, std::string> find() {
    for (const NodeId id : cluster_.nodes().present()) {
      if (std::string why = why_node_stays(snapshot_, cluster_.nodes()[id]); !why.empty())
        reasons_.emplace(cluster_.nodes().name(id), std::move(why));
    }
    for (const NodeId id : cluster_.nodes().present()) ask_pods(id);
    try_evictions();
    return std::move(reasons_);
  }

 private:
  void protect(const Pod& pod, std::string_view why) {
    if (!why.empty() && !reasons_.contains(pod.node_name))
      reasons_.emplace(pod.node_name, fmt::format("pod {} {}", pod.meta.key().text(), why));
  }

  // Each is asked as if it were the first to go.
  const std::string& budget_objection(const Pod& pod) {
    const auto [entry, is_new] =
        objections_.try_emplace({PodSignature::of(pod, {.labels = true}),
                                 pod.status.unready || pod.status.phase == PodStatus::Phase::Pending});
    if (!is_new) return entry->second;
    evictions_.recount();
    if (const std::optional<Blockage> refusal = evictions_.evict(pod))
      entry->second = fmt::format("may not be evicted under PodDisruptionBudget {}: {}",
                                  refusal->budgets.front().name, refusal->message);
    return entry->second;
  }

  // Nodes are drained one at a time, so a gang must be able to spare its members on any one. A gang of one is
  // as any pod.
  std::string gang_objection(const Pod& pod, int members_on_node) const {
    const GangKey gang = gang_of(pod);
    const GangStanding standing = cluster_.gangs().standing(gang);
    if (has_unknown_group(cluster_, pod))
      return fmt::format("is of gang {}, whose PodGroup the input lacks", gang.gang.name);
    return standing.is_whole() && standing.present() > 1 && members_on_node > standing.spare()
               ? fmt::format("is of gang {}, which a drain would break", gang.gang.name)
               : "";
  }

  void ask_pods(NodeId id) {
    const NodePool* pool = snapshot_.pools().pool_of(cluster_.nodes()[id]);
    Map<GangKey, int> members;
    for (const PodPtr& pod : pods_on(cluster_, {&id, 1})) {
      if (pod->meta.terminating) continue;
      if (!pod->spec->gang.empty()) protect(*pod, gang_objection(*pod, ++members[gang_of(*pod)]));
      if (asks_not_to_be_disrupted(*pod, cluster_.now())) protect(*pod, fmt::format("has {}", kDoNotDisrupt));
      if (is_node_bound(*pod)) continue;
      if (replacement_policy(*pod) == ReplacementPolicy::Never)
        protect(*pod, "has no controller, so it would be lost");
      if (schedulers_.find(*pod) == nullptr) protect(*pod, "is for a scheduler that has no profile here");
      protect(*pod,
              why_pod_stays(cluster_, *pod, pool != nullptr && pool->origin == NodePool::Origin::Karpenter));
      protect(*pod, budget_objection(*pod));
    }
  }

  // All at once, since a Job may bear the eviction of one pod and not that of the next.
  void try_evictions() {
    std::vector<NodeId> others;
    for (const NodeId id : cluster_.nodes().present()) {
      if (!reasons_.contains(cluster_.nodes().name(id))) others.push_back(id);
    }
    const Cluster::Transaction transaction(cluster_);
    std::vector<RemovedPod> removed;
    for (const PodPtr& pod : pods_on(cluster_, others)) {
      if (!is_node_bound(*pod) && !pod->meta.terminating)
        removed.push_back(remove_pod(cluster_, pod, RemovalCause::Eviction));
    }
    for (const RemovedPod& each : removed) {
      if (const std::optional<LostPod> lost = as_lost(cluster_, each))
        protect(*each.pod, fmt::format("could be lost: {}", text_of(lost->cause)));
      if (each.not_judged) protect(*each.pod, "has a controller that is not known to replace it");
    }
  }

  ClusterSnapshot& snapshot_;
  Cluster& cluster_;
  Schedulers& schedulers_;
  EvictionApi& evictions_;
  Map<Symbol, std::string> reasons_;
  Map<std::pair<PodSignature, bool>, std::string> objections_;
};

}  // namespace

Map<Symbol, std::string> protected_nodes(ClusterSnapshot& snapshot, Schedulers& schedulers,
                                         EvictionApi evictions) {
  return Protector(snapshot, schedulers, evictions).find();
}

}  // namespace berth::analysis
