// The one way in which a pod leaves its node, whether by preemption, a drain, the loss of the node or a
// scale-down. All that it changes is in the cluster, so a transaction undoes it. For the cluster's thread.
#pragma once

#include "admission/caveats.h"
#include "simulation/displacement.h"

namespace berth::simulation {

enum class RemovalCause : uint8_t {
  Preemption,
  Eviction,
  NodeLoss,
  Deletion,  // by its own controller in a scale-down or a rollout, or by an apply
};

// A pod that leaves its node, with nothing to take its place.
struct LostPod {
  enum class Cause : uint8_t { NoController, JobFails, ScaledDown };

  PodPtr pod;
  Cause cause = Cause::NoController;
};

struct RemovedPod {
  PodPtr pod;
  RemovalCause cause = RemovalCause::Deletion;
  bool index_failed = false;  // its Job does not try that index again
  // What had to be assumed of its controller.
  std::optional<NotJudged> not_judged;
};

// The pod's ephemeral volumes and its own ResourceClaims end with it, and its Job counts a failure. It may be
// off its node already. A mirror pod goes only with its node, or by an apply.
RemovedPod remove_pod(Cluster& cluster, PodPtr pod, RemovalCause cause);

// Ask these two after all the pods that go together, since a later one can make their Job fail. Neither holds
// of a pod that was leaving anyway, that its controller deleted, or that belongs to a lost node.
bool is_replaced(const Cluster& cluster, const RemovedPod& removed);
std::optional<LostPod> as_lost(const Cluster& cluster, const RemovedPod& removed);

// How many pods' claims a StatefulSet would delete, with their data, if it were applied with this count.
int64_t claims_lost_by_scaling(const Cluster& cluster, const Object& applied);

// "NoController", "JobFails".
std::string_view name_of(LostPod::Cause cause);
// "no controller makes another", "its Job fails".
std::string_view text_of(LostPod::Cause cause);

}  // namespace berth::simulation
