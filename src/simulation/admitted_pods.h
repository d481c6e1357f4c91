// -f for the commands that play no rollout: its objects take effect at once, and for good.
#pragma once

#include "simulation/controllers/rollout.h"
#include "simulation/simulate.h"

namespace berth::simulation {

// The controller is told that every pod is fine, so it goes straight to the pods that it wants in the end.
std::unique_ptr<Rollout> admit_rollout(SimulatedApiServer& api_server, const Manifest& manifest);

// Puts in the snapshot what makes no pods, and the Pods that are stored already. Returns what was refused.
std::vector<NotJudged> take_in_objects(ClusterSnapshot& snapshot, std::span<const Manifest> manifests);

struct AdmittedPods {
  std::vector<PodPtr> waiting;  // the cluster's by age, then the applied ones in order
  std::vector<Outcome> rejected;
  std::vector<NotJudged> not_judged;
};

// Admits all the pods that the manifests would make, and deletes those that they replace. It lets go of
// each manifest in turn, so a large input is not held twice. No two are the same Pod, as Applied sees to.
AdmittedPods take_in_pods(ClusterSnapshot& snapshot, std::vector<Manifest> manifests);

}  // namespace berth::simulation
