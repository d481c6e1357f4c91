#include "simulation/apply_simulation.h"

#include "simulation/input_gaps.h"
#include "simulation/placing.h"

namespace berth {

Play::Play(const Setup& setup, std::span<const Manifest> manifests, const std::vector<PodPtr>& waiting)
    : transaction_(setup.scene.cluster()),
      backlog_(setup.backlog),
      stage_(setup.scene, waiting, setup.backlog),
      schedulers_(setup.scene.cluster(), setup.profiles, setup.seed) {
  // Fresh engines have cold caches, which cost about as much as a pod for each ten nodes.
  work_ = setup.scene.cluster().nodes().count() / 10 + std::ssize(manifests) + std::ssize(waiting);
  work_ += place_waiting(stage_, schedulers_);
  // Nothing can be made in a namespace before it exists, wherever the apply lists it.
  for (const Manifest& manifest : manifests) {
    if (is_new_namespace(stage_.cluster(), *manifest.object)) stage_.put(manifest.object);
  }
  for (const Manifest& manifest : manifests) steps_.push_back(apply(manifest));

  // Controllers and the scheduler try again, so what came later may help what came before.
  for (bool changed = true; changed;) {
    stage_.retry_all();
    work_ += place_waiting(stage_, schedulers_);
    changed = false;
    for (const Step& step : steps_) changed |= step.rollout && settle(*step.rollout);
  }
}

Play::Step Play::apply(const Manifest& manifest) {
  if (!manifest.makes_pods()) return {.refusal = stage_.put(manifest.object)};
  if (backlog_ == Backlog::StandsAside) {
    const Replicas own = manifest.object->kind == Kind::Pod
                             ? Replicas{stage_.find(manifest.object->meta.key())}
                             : stage_.pods_of(*as<Workload>(manifest.object));
    for (const ReplicaPtr& replica : own) {
      if (replica && replica->waited_before) stage_.remove(*replica);
    }
  }
  Step step{start_rollout(stage_, manifest)};
  settle(*step.rollout);
  return step;
}

bool Play::settle(Rollout& rollout) {
  bool changed = false;
  while (rollout.sync()) {
    work_ += place_waiting(stage_, schedulers_);
    changed = true;
  }
  work_ += std::ssize(rollout.progress().current);
  return changed;
}

}  // namespace berth
