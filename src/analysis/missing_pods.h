// Workloads that lack pods. Such a pod does not exist, so nothing else shows it. For the cluster's thread.
#pragma once

#include "analysis/rollout_status.h"
#include "simulation/apply_simulation.h"

namespace berth::analysis {

// What the cluster shows, and beside it what berth works out.
struct MissingPods : RolloutStatus {
  std::optional<Refusal> refusal;  // by admission, of the pods that its controller would create now
  int32_t rejected = 0;
  std::vector<NotJudged> not_judged;  // what else may refuse them, or change them first

  // The refusal, or the pod that it waits for. Empty if berth finds no cause.
  std::string predicted() const;
};

// Those of the chosen workloads that lack pods or are stalled. The cluster ends as it began.
std::vector<MissingPods> find_missing_pods(const Setup& setup,
                                           FunctionRef<bool(const WorkloadResource&)> is_chosen);

// Those of every workload in the namespace, or in all if it is empty. Also of each custom resource whose
// operator makes the pods itself, if admission refuses them: no status of a built-in workload shows that.
std::vector<MissingPods> find_all_missing_pods(const Setup& setup, const Symbol& ns = {});

}  // namespace berth::analysis
