#include "analysis/displacement.h"

#include "analysis/claims.h"
#include "base/format.h"

namespace berth {

bool is_mirror(const Pod& pod) {
  return pod.meta.controller->kind == "Node" || pod.meta.annotations->contains("kubernetes.io/config.mirror");
}

Sequel sequel_of(const Pod& pod) {
  const Symbol& owner = pod.meta.controller->kind;
  if (owner == "DaemonSet" || is_mirror(pod)) return Sequel::NodeBound;
  // A StatefulSet waits for the name to be free.
  if (pod.meta.terminating && owner != "StatefulSet") return Sequel::Leaving;
  return owner.empty() ? Sequel::Bare : Sequel::Replaced;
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
  return copy;
}

void renew_ephemeral_claims(Cluster& cluster, const Pod& pod) {
  for (const Volume& volume : pod.spec->volumes) {
    if (volume.source.type != VolumeSource::Type::Ephemeral) continue;
    const ObjectKey key{pod.meta.ns, Symbol(fmt::format("{}-{}", pod.meta.name, volume.name))};
    const auto* old = cluster.objects().find<PersistentVolumeClaim>(key);
    if (old == nullptr) continue;
    const auto claim = std::make_shared<PersistentVolumeClaim>(*old);
    if (!claim->volume_name.empty()) cluster.erase(Kind::PersistentVolume, {{}, claim->volume_name});
    claim->meta.annotations = {};
    claim->volume_name = claim->phase = {};
    cluster.put(claim);
    bind_if_immediate(cluster, *claim);
  }
}

}  // namespace berth
