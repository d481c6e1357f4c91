// What the cluster or the apply lacks, and so keeps an answer from being the whole truth.
#pragma once

#include "admission/not_judged.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"

namespace berth::simulation {

bool is_new_namespace(const Cluster& cluster, const Object& object);
// Objects that come before the Namespace which they need. The cluster is as it is before the apply.
std::vector<NotJudged> out_of_order(const Cluster& cluster, std::span<const Manifest> manifests);

// "the cluster's input has no KIND, so CONSEQUENCE".
NotJudged missing_kind(Kind kind, std::string_view consequence);
// The kinds that bear on every pod, and of which the input says nothing.
std::vector<NotJudged> missing_kinds(const ClusterSnapshot& snapshot);

}  // namespace berth::simulation
