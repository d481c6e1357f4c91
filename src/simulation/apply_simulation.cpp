#include "simulation/apply_simulation.h"

#include "simulation/input_gaps.h"
#include "simulation/placing.h"

namespace berth::simulation {

ApplySimulation::ApplySimulation(const Setup& setup, std::span<const Manifest> manifests,
                                 const std::vector<PodPtr>& waiting)
    : transaction_(setup.snapshot.cluster()),
      backlog_(setup.backlog),
      api_server_(setup.snapshot, waiting, setup.backlog),
      schedulers_(setup.snapshot.cluster(), setup.profiles, setup.seed) {
  intervene(api_server_, setup.interventions);
  // Fresh engines have cold caches, which cost about as much as a pod for each ten nodes.
  work_ = setup.snapshot.cluster().nodes().count() / 10 + std::ssize(manifests) + std::ssize(waiting);
  work_ += place_waiting(api_server_, schedulers_);
  // Nothing can be made in a namespace before it exists, wherever the apply lists it.
  for (const Manifest& manifest : manifests) {
    if (is_new_namespace(api_server_.cluster(), *manifest.object)) api_server_.put(manifest.object);
  }
  for (const Manifest& manifest : manifests) steps_.push_back(apply(manifest));

  // Controllers and the scheduler try again, so what came later may help what came before.
  for (bool changed = true; changed;) {
    api_server_.retry_all();
    work_ += place_waiting(api_server_, schedulers_);
    changed = false;
    for (const Step& step : steps_) changed |= step.rollout && settle(*step.rollout);
  }
}

ApplySimulation::Step ApplySimulation::apply(const Manifest& manifest) {
  if (!manifest.makes_pods()) return {.refusal = api_server_.put(manifest.object)};
  if (backlog_ == Backlog::StandsAside) {
    const Replicas own = manifest.object->kind == Kind::Pod
                             ? Replicas{api_server_.find(manifest.object->meta.key())}
                             : api_server_.pods_of(*as<WorkloadResource>(manifest.object));
    for (const ReplicaPtr& replica : own) {
      if (replica && replica->waited_before) api_server_.remove(*replica);
    }
  }
  Step step{start_rollout(api_server_, manifest)};
  settle(*step.rollout);
  return step;
}

bool ApplySimulation::settle(Rollout& rollout) {
  bool changed = false;
  while (rollout.sync()) {
    work_ += place_waiting(api_server_, schedulers_);
    changed = true;
  }
  work_ += std::ssize(rollout.progress().current);
  return changed;
}

}  // namespace berth::simulation
