// An API server can be set to admit the two critical priority classes only where a quota covers them, as
// GKE's is. That setting is in no object. Its sign is the quota that lets kube-system's own pods in.
#pragma once

#include "admission/not_judged.h"
#include "admission/refusal.h"
#include "cluster/cluster.h"

namespace berth::admission {

// The pod has been through the other steps, so it has its priority class.
std::optional<Refusal> check_critical_quota(const Cluster& cluster, const Pod& pod);
// Where the nodes are GKE's, but the input lacks that quota.
std::optional<NotJudged> doubt_about_critical_quota(const Cluster& cluster, const Pod& pod);

}  // namespace berth::admission
