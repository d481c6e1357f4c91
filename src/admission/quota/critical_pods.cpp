#include "admission/quota/critical_pods.h"

#include "admission/quota/quota_usage.h"
#include "base/format.h"

namespace berth::admission {
namespace {

bool limits_critical_pods(const Cluster& cluster) {
  return cluster.objects().find(Kind::ResourceQuota, {Symbol("kube-system"), Symbol("gcp-critical-pods")}) !=
         nullptr;
}

// One matching scope is enough, whatever the quota's others say.
bool lacks_critical_quota(const Cluster& cluster, const Pod& pod) {
  const Symbol& name = pod.spec->priority_class_name;
  if (name != "system-node-critical" && name != "system-cluster-critical") return false;
  const auto covers = [&](const Requirement& scope) {
    return scope.key == "PriorityClass" && scope.accepts(&name);
  };
  return std::ranges::none_of(quotas_over(cluster, pod.meta.ns), [&](const auto& quota) {
    return quota->kind == Kind::ResourceQuota && std::ranges::any_of(quota->scopes, covers);
  });
}

}  // namespace

std::optional<Refusal> check_critical_quota(const Cluster& cluster, const Pod& pod) {
  if (!lacks_critical_quota(cluster, pod) || !limits_critical_pods(cluster)) return std::nullopt;
  // Of a namespace that the input lacks, it may lack the quotas too.
  if (cluster.objects().find(Kind::Namespace, {{}, pod.meta.ns}) == nullptr) return std::nullopt;
  return Refusal{
      Refusal::Cause::QuotaMissing,
      "insufficient quota to match these scopes: [{PriorityClass In [system-node-critical "
      "system-cluster-critical]}]",
      {fmt::format(
          "the quota gcp-critical-pods in kube-system shows that this cluster admits {} only under a "
          "quota for that class, and namespace {} has none",
          pod.spec->priority_class_name, pod.meta.ns)}};
}

std::optional<NotJudged> doubt_about_critical_quota(const Cluster& cluster, const Pod& pod) {
  if (!lacks_critical_quota(cluster, pod) || limits_critical_pods(cluster) || pod.meta.ns == "kube-system")
    return std::nullopt;
  for (const NodeId node : cluster.nodes().present()) {
    if (!cluster.nodes()[node].meta.labels->contains("cloud.google.com/gke-nodepool")) continue;
    return NotJudged{subject_of(Kind::Namespace, {{}, pod.meta.ns}),
                     fmt::format("GKE admits {} only under a quota for that class, and the input shows none",
                                 pod.spec->priority_class_name)};
  }
  return std::nullopt;
}

}  // namespace berth::admission
