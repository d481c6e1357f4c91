#include "admission/quota/quota_usage.h"

#include "admission/quota/quota_rules.h"
#include "cluster/dead_nodes.h"

namespace berth::admission {
namespace {

void adjust(Cluster& cluster, const Object& object, bool adding) {
  const std::vector<std::shared_ptr<const Quota>> quotas = quotas_over(cluster, object.meta.ns);
  if (quotas.empty() || object.meta.ns.empty()) return;
  const ResourceList amounts = quota_charge(object);
  for (const auto& quota : quotas) {
    if (!in_scope(*quota, object)) continue;
    const auto changed = std::make_shared<Quota>(*quota);
    for (const auto& [name, amount] : amounts) {
      if (!quota->hard.contains(name)) continue;
      Quantity& used = changed->used[name];
      if (adding) {
        used += amount;
      } else {
        used -= std::min(used, amount);
      }
    }
    if (changed->used != quota->used) cluster.put(changed);
  }
}

ResourceList count_usage(const Cluster& cluster, const Quota& quota, std::span<const PodPtr> other_pods) {
  ResourceList total;
  const auto count = [&](const Object& object) {
    if (covers_namespace(cluster, quota, object.meta.ns) && in_scope(quota, object))
      add_to(total, quota_charge(object));
  };
  const std::span<const Symbol> namespaces(&quota.meta.ns, quota.meta.ns.empty() ? 0 : 1);
  cluster.pods().for_each_candidate(namespaces, {}, [&](const PodInfo& pod) {
    // A quota lets go of a pod once its grace period is over.
    if (!is_stuck_terminating(cluster, *pod.pod)) count(*pod.pod);
  });
  for (const PodPtr& pod : other_pods) {
    if (cluster.pods().find(pod->meta.key()) == nullptr) count(*pod);
  }
  for (const KindInfo& each : all_kinds()) {
    if (each.scope == KindInfo::Scope::Cluster) continue;
    for (const auto& [key, object] : cluster.objects().all(each.kind)) count(*object);
  }
  for (const auto& [key, object] : cluster.objects().all(Kind::Other)) {
    if (!key.ns.empty()) count(*object);
  }
  return total;
}

// The quota must be in the cluster, so that it counts itself.
void complete(Cluster& cluster, const Quota& quota, std::span<const PodPtr> other_pods) {
  const auto is_counted = [&quota](const auto& entry) { return quota.used.contains(entry.first); };
  if (std::ranges::all_of(quota.hard, is_counted)) return;
  const ResourceList total = count_usage(cluster, quota, other_pods);
  const auto counted = std::make_shared<Quota>(quota);
  for (const auto& [name, hard] : quota.hard) {
    if (!quota.used.contains(name)) counted->used[name] = total.get(name);
  }
  cluster.put(counted);
}

}  // namespace

std::vector<std::shared_ptr<const Quota>> quotas_over(const Cluster& cluster, const Symbol& ns) {
  std::vector<std::shared_ptr<const Quota>> quotas;
  for (const ObjectPtr& object : cluster.objects().in_namespace(Kind::ResourceQuota, ns))
    quotas.push_back(as<Quota>(object));
  for (const ObjectPtr& object : cluster.objects().in_namespace(Kind::ClusterResourceQuota, {})) {
    if (covers_namespace(cluster, static_cast<const Quota&>(*object), ns))
      quotas.push_back(as<Quota>(object));
  }
  return quotas;
}

void charge(Cluster& cluster, const Object& object) { adjust(cluster, object, true); }

void refund(Cluster& cluster, const Object& object) { adjust(cluster, object, false); }

void count_quota_usage(Cluster& cluster, std::span<const PodPtr> other_pods) {
  std::vector<ObjectPtr> quotas;
  for (const Kind kind : {Kind::ResourceQuota, Kind::ClusterResourceQuota}) {
    for (const auto& [key, object] : cluster.objects().all(kind)) quotas.push_back(object);
  }
  for (const ObjectPtr& quota : quotas) complete(cluster, static_cast<const Quota&>(*quota), other_pods);
}

void put_quota(Cluster& cluster, const Quota& quota, std::span<const PodPtr> other_pods) {
  const auto stored = as<Quota>(cluster.objects().find(quota.kind, quota.meta.key()));
  const bool same_reach = stored && stored->scopes == quota.scopes &&
                          stored->namespace_labels == quota.namespace_labels &&
                          stored->namespace_annotations == quota.namespace_annotations;
  const auto applied = std::make_shared<Quota>(quota);
  applied->used = same_reach ? stored->used : ResourceList();
  if (same_reach) applied->namespaces = stored->namespaces;
  cluster.put(applied);
  complete(cluster, *applied, other_pods);
}

}  // namespace berth::admission
