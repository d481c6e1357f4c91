// What the cluster itself shows of a workload's pods: its controller's status, and the pods that exist.
// Nothing here is a prediction.
#pragma once

#include "analysis/room.h"
#include "base/function_ref.h"
#include "simulation/cluster_snapshot.h"
#include "workloads/ownership.h"

namespace berth::analysis {

struct RolloutStatus {
  WorkloadPtr workload;  // the one that people know: the Deployment, not its ReplicaSet
  int32_t wanted = 0;
  // Pods that do not exist; in a stalled rollout, those of the new revision.
  int32_t missing = 0;
  // Its controller's words, or else its counts. Empty if they tell of no trouble.
  std::string reported;
  // The controller cannot go on, as against being at work.
  bool stalled = false;
  // What it cannot do is create pods, as against seeing them become ready.
  bool cannot_create = false;
  // A pod that its controller may be waiting for, since it is not ready or does not finish terminating.
  PodPtr awaited;
};

// Those of the chosen workloads that are stalled or may lack pods, by kind and name. One pass over the pods.
std::vector<RolloutStatus> troubled_rollouts(const ClusterSnapshot& snapshot,
                                             FunctionRef<bool(const WorkloadResource&)> is_chosen);

}  // namespace berth::analysis
