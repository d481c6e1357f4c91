#include "cluster/devices/claim_release.h"

#include "cluster/devices/pod_claims.h"

namespace berth::cluster {

void release_resource_claims(Cluster& cluster, const Pod& pod) {
  for (const ResourceClaimPtr& claim : resource_claims_of(cluster.objects(), pod)) {
    if (!claim->is_reserved_for(pod.meta)) continue;
    if (claim->reserved_for.size() == 1) {
      deallocate(cluster, *claim);
      continue;
    }
    const auto shared = std::make_shared<ResourceClaim>(*claim);
    std::erase_if(shared->reserved_for, [&](const ClaimConsumer& each) { return each.is(pod.meta); });
    cluster.put(shared);
  }
}

void deallocate(Cluster& cluster, const ResourceClaim& claim) {
  const auto freed = std::make_shared<ResourceClaim>(claim);
  freed->allocation = nullptr;
  freed->reserved_for.clear();
  freed->true_conditions.clear();
  cluster.put(freed);
}

}  // namespace berth::cluster
