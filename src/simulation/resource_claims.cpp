#include "simulation/resource_claims.h"

#include "admission/chain.h"
#include "admission/quota/quota_usage.h"
#include "base/format.h"
#include "cluster/devices/pod_claims.h"

namespace berth::simulation {
namespace {

void delete_resource_claim(Cluster& cluster, const ObjectKey& key) {
  const ObjectPtr claim = cluster.objects().find(Kind::ResourceClaim, key);
  if (!claim) return;
  refund(cluster, *claim);
  cluster.erase(claim->kind, key);
}

std::optional<Refusal> create_resource_claim(Cluster& cluster, const Pod& pod,
                                             const PodResourceClaim& entry) {
  const ObjectKey key{pod.meta.ns, entry.template_name};
  const auto* source = cluster.objects().find<ResourceClaimTemplate>(key);
  if (source == nullptr) {
    if (cluster.unknown().may_include(Kind::ResourceClaimTemplate, key)) return std::nullopt;
    return Refusal{.message =
                       fmt::format("resourceclaimtemplate.resource.k8s.io \"{}\" not found", key.name)};
  }
  const std::shared_ptr<ResourceClaim> claim =
      new_claim_for(pod.meta, stand_in_claim_name(pod, entry), source->devices);
  claim->is_readable = source->is_readable;
  delete_resource_claim(cluster, claim->meta.key());  // that of an earlier pod of this name
  if (std::optional<Refusal> refusal = admit_object(cluster, claim).refusal) return refusal;
  cluster.put(claim);
  charge(cluster, *claim);
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> create_resource_claims(Cluster& cluster, const Pod& pod) {
  for (const PodResourceClaim& entry : pod.spec->resource_claims) {
    if (entry.template_name.empty()) continue;
    const FoundClaim::State state = find_claim(cluster.objects(), pod, entry).state;
    if (state == FoundClaim::State::Found || state == FoundClaim::State::NotNeeded) continue;
    if (std::optional<Refusal> refusal = create_resource_claim(cluster, pod, entry)) return refusal;
  }
  return std::nullopt;
}

void delete_resource_claims(Cluster& cluster, const Pod& pod, bool has_successor) {
  release_resource_claims(cluster, pod);
  for (const PodResourceClaim& entry : pod.spec->resource_claims) {
    const ResourceClaimPtr claim =
        entry.template_name.empty() ? nullptr : find_claim(cluster.objects(), pod, entry).claim;
    if (claim && (!has_successor ||
                  cluster.objects().find(Kind::ResourceClaimTemplate, {pod.meta.ns, entry.template_name})))
      delete_resource_claim(cluster, claim->meta.key());
  }
  if (const ResourceClaimPtr claim = find_extended_claim(cluster.objects(), pod))
    delete_resource_claim(cluster, claim->meta.key());
}

}  // namespace berth::simulation
