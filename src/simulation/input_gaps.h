// What the cluster or the apply lacks, and so keeps an answer from being the whole truth.
#pragma once

#include "admission/not_judged.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"
#include "simulation/schedulers.h"

namespace berth::simulation {

bool is_new_namespace(const Cluster& cluster, const Object& object);
// Objects that come before the Namespace which they need. The cluster is as it is before the apply.
std::vector<NotJudged> out_of_order(const Cluster& cluster, std::span<const Manifest> manifests);

// "the cluster's input has no KIND, so CONSEQUENCE".
NotJudged missing_kind(Kind kind, std::string_view consequence);
// The kinds that bear on every pod, and of which the input says nothing.
std::vector<NotJudged> missing_kinds(const ClusterSnapshot& snapshot);

// Tells the cluster which objects it may have unseen. Call it once, after all input has been read.
void note_unknown_objects(ClusterSnapshot& snapshot, std::span<const Manifest> manifests);
// The unknown kinds, and the features that are off, which the decisions so far did without.
std::vector<NotJudged> done_without(const Cluster& cluster);

// Whether the pod, which fits nowhere, could preempt if its PriorityClass, which is unknown, were a high one.
bool may_preempt_unseen(const Cluster& cluster, Schedulers& schedulers, const Pod& pod);
// For a pod that is Unjudged though the nodes are known.
NotJudged unjudged_pod(const Cluster& cluster, const Pod& pod);

}  // namespace berth::simulation
