#include "analysis/intake.h"

#include "analysis/rollout.h"
#include "analysis/unjudged.h"

namespace berth {
namespace {

std::vector<NotJudged> put_objects(Stage& stage, std::span<const Manifest> manifests) {
  std::vector<NotJudged> refused;
  for (const Manifest& manifest : manifests) {
    if (manifest.makes_pods()) continue;
    if (const std::optional<Refusal> refusal = stage.put(manifest.object))
      refused.push_back({subject_of(*manifest.object), "it is left out, since " + refusal->message});
  }
  return refused;
}

Outcome rejection(const PodPtr& pod, const Refusal& refusal) {
  return {.pod = pod, .message = refusal.message, .rejected = true};
}

void note_caveats(Intake& intake, const Scene& scene, const NewPod& pod) {
  add_new(intake.not_judged, caveats_of(scene.cluster(), scene.settings(), pod).not_judged);
}

void take_in_pod(Intake& intake, Stage& stage, const NewPod& pod) {
  if (const ReplicaPtr namesake = stage.find(pod.pod->meta.key())) stage.remove(*namesake);
  const tl::expected<ReplicaPtr, Refusal> created = stage.create(pod);
  if (!created) intake.rejected.push_back(rejection(pod.pod, created.error()));
  note_caveats(intake, stage.scene(), pod);
}

void take_in_workload(Intake& intake, Stage& stage, const Manifest& manifest) {
  const Revision revision(stage.cluster(), as<Workload>(manifest.object));
  const std::unique_ptr<Rollout> rollout = admit_rollout(stage, manifest);
  const Progress& progress = rollout->progress();
  const auto made = static_cast<int32_t>(progress.current.size());
  for (int32_t index = 0; index < std::min(progress.rejected, kMostReplicas); ++index)
    intake.rejected.push_back(rejection(revision.pod(made + index).pod, *progress.refusal));
  note_caveats(intake, stage.scene(), *progress.sample);
}

}  // namespace

std::unique_ptr<Rollout> admit_rollout(Stage& stage, const Manifest& manifest) {
  std::unique_ptr<Rollout> rollout = start_rollout(stage, manifest);
  do {
    for (const ReplicaPtr& replica : stage.take_untried()) replica->state = Replica::State::Unjudged;
  } while (rollout->sync());
  return rollout;
}

std::vector<NotJudged> take_in_objects(Scene& scene, std::span<const Manifest> manifests) {
  for (const Manifest& manifest : manifests) {
    if (manifest.is_stored_pod()) scene.add(manifest.object);
  }
  Stage stage(scene);
  return put_objects(stage, manifests);
}

Intake take_in_pods(Scene& scene, std::span<const Manifest> manifests) {
  Stage stage(scene);
  Intake intake{.not_judged = put_objects(stage, manifests)};
  for (const Manifest& manifest : manifests) {
    if (manifest.is_stored_pod()) {
      stage.store(as<Pod>(manifest.object));
    } else if (manifest.new_pod) {
      take_in_pod(intake, stage, *manifest.new_pod);
    } else if (manifest.makes_pods()) {
      take_in_workload(intake, stage, manifest);
    }
  }
  intake.waiting = stage.waiting();
  return intake;
}

}  // namespace berth
