// How much of each quota is in use. The sums are kept in the cluster's own quota objects, so a
// Cluster::Transaction undoes them with everything else. For the cluster's thread.
#pragma once

#include <span>

#include "admission/room.h"
#include "api/core/pod.h"
#include "api/policy/quota.h"
#include "cluster/cluster.h"

namespace berth::admission {

// Counts a pod or another object that has been admitted, in every quota that covers it; and takes it out
// again when it is deleted. A pod is charged whether or not it has a node. To replace an object, refund the
// old one and charge the new.
void charge(Cluster& cluster, const Object& object);
void refund(Cluster& cluster, const Object& object);

// Fills in the usage that the quotas' status lacks, from the cluster's objects and from the pods that it does
// not hold: the waiting and the finished ones. Call it once, when the cluster is loaded. Usage that is still
// unknown when a pod is admitted counts as zero.
void count_quota_usage(Cluster& cluster, std::span<const PodPtr> other_pods);
// Puts a ResourceQuota or ClusterResourceQuota of -f in the cluster, with the usage of its stored self where
// that still holds, and the rest counted.
void put_quota(Cluster& cluster, const Quota& quota, std::span<const PodPtr> other_pods);

// The ResourceQuotas of a namespace, then the ClusterResourceQuotas that select it, each by name.
std::vector<std::shared_ptr<const Quota>> quotas_over(const Cluster& cluster, const Symbol& ns);

}  // namespace berth::admission
