#include "simulation/admitted_pods.h"

#include "simulation/apply/bare_pods.h"
#include "simulation/controllers/rollout.h"
#include "simulation/input_gaps.h"
#include "simulation/prefetch_pod.h"

namespace berth::simulation {
namespace {

std::vector<NotJudged> put_objects(SimulatedApiServer& api_server, std::span<const Manifest> manifests) {
  std::vector<NotJudged> refused;
  for (const Manifest& manifest : manifests) {
    if (is_new_namespace(api_server.cluster(), *manifest.object)) api_server.put(manifest.object);
  }
  for (const Manifest& manifest : manifests) {
    if (manifest.makes_pods()) continue;
    if (const std::optional<Refusal> refusal = api_server.apply(manifest))
      refused.push_back({subject_of(*manifest.object), "it is left out, since " + refusal->message});
  }
  add_new(refused, api_server.not_judged());
  return refused;
}

Outcome rejection(const PodPtr& pod, const Refusal& refusal) {
  return {.pod = pod, .message = refusal.message, .rejected = true};
}

void prefetch_after(std::span<const Manifest> manifests, size_t index) {
  if (index + 8 >= manifests.size()) return;
  prefetch(&manifests[index + 8]);
  const auto ahead = [&](size_t distance) { return manifests[index + distance].new_pod.get(); };
  prefetch(ahead(6));
  if (const NewPod* later = ahead(5)) {
    prefetch(static_cast<const Pod*>(manifests[index + 5].object.get()));
    prefetch(later->pod.get());
    prefetch(later->source.get());
  }
  if (const NewPod* later = ahead(4)) {
    prefetch_parts(*later->pod);
    static_cast<const Pod&>(*manifests[index + 4].object).spec.prefetch();
  }
  if (const NewPod* later = ahead(3)) prefetch_list(*later->pod);
  if (const NewPod* later = ahead(2)) {
    prefetch_container(*later->pod);
    prefetch(std::to_address(later->pod->meta.labels->begin()));
  }
  if (const NewPod* next = ahead(1)) {
    prefetch_requests(*next->pod);
    for (const auto& label : *next->pod->meta.labels) label.second.prefetch();
  }
}

// Tells the controller that every pod is fine. Returns whether old and new pods ever stood side by side.
bool hurry(SimulatedApiServer& api_server, Rollout& rollout) {
  bool overlapped = false;
  do {
    overlapped = overlapped || (!rollout.progress().old.empty() && !rollout.progress().current.empty());
    for (const ReplicaPtr& replica : api_server.take_untried()) replica->state = Replica::State::Unjudged;
  } while (rollout.sync());
  return overlapped;
}

// An operator's pod, or one whose name is made up, may have the name of another.
bool has_own_name(const Manifest& manifest) {
  return manifest.new_pod && !manifest.expansion &&
         manifest.new_pod->pod->meta.name == manifest.object->meta.name;
}

// Each is dropped while its name is near the CPU.
void take_in_followers(BarePods& bare, std::vector<FurtherPod> pods) {
  constexpr size_t kAhead = 8;
  for (size_t index = 0; index < pods.size(); ++index) {
    pods[std::min(index + kAhead, pods.size() - 1)].name.prefetch();
    if (const FurtherPod pod = std::move(pods[index]); pod.model) bare.create(pod);
  }
}

void take_in_workload(AdmittedPods& admitted, SimulatedApiServer& api_server, const Manifest& manifest) {
  const Revision revision(api_server.cluster(), as<WorkloadResource>(manifest.object));
  const std::unique_ptr<Rollout> rollout = start_rollout(api_server, manifest);
  if (hurry(api_server, *rollout)) {
    admitted.not_judged.push_back({subject_of(*manifest.object),
                                   "its rollout is taken as finished; berth check tells whether the old and "
                                   "the new pods leave each other room"});
  }
  const Progress& progress = rollout->progress();
  if (progress.is_deadlocked)
    admitted.not_judged.push_back(
        {subject_of(*manifest.object), "some of its pods are never made: " + progress.obstacle});
  const auto made = static_cast<int32_t>(progress.current.size());
  for (int32_t index = 0; index < std::min(progress.rejected, kMostReplicas); ++index)
    admitted.rejected.push_back(rejection(revision.pod(made + index).pod, *progress.refusal));
  add_new(admitted.not_judged, api_server.caveats(*progress.sample).not_judged);
}

}  // namespace

std::unique_ptr<Rollout> admit_rollout(SimulatedApiServer& api_server, const Manifest& manifest) {
  std::unique_ptr<Rollout> rollout = start_rollout(api_server, manifest);
  hurry(api_server, *rollout);
  return rollout;
}

std::vector<NotJudged> take_in_objects(ClusterSnapshot& snapshot, std::span<const Manifest> manifests) {
  for (const Manifest& manifest : manifests) {
    if (manifest.is_stored_pod()) snapshot.add(manifest.object);
  }
  SimulatedApiServer api_server(snapshot);
  return put_objects(api_server, manifests);
}

AdmittedPods take_in_pods(ClusterSnapshot& snapshot, std::vector<Manifest> manifests) {
  SimulatedApiServer api_server(snapshot);
  AdmittedPods admitted{.not_judged = put_objects(api_server, manifests)};
  const auto note = [&](const NewPod& pod, const Refusal* refusal) {
    if (refusal != nullptr) admitted.rejected.push_back(rejection(pod.pod, *refusal));
    add_new(admitted.not_judged, api_server.caveats(pod).not_judged);
  };
  BarePods bare(api_server, note);
  for (size_t index = 0; index < manifests.size(); ++index) {
    const Manifest manifest = std::move(manifests[index]);
    prefetch_after(manifests, index);
    if (!has_own_name(manifest)) bare.hand_over();
    if (manifest.new_pod && manifest.refusal) {
      admitted.rejected.push_back(rejection(manifest.new_pod->pod, *manifest.refusal));
    } else if (manifest.new_pod) {
      bare.create(*manifest.new_pod);
    } else if (manifest.is_stored_pod()) {
      api_server.store(as<Pod>(manifest.object));
    } else if (manifest.makes_pods()) {
      take_in_workload(admitted, api_server, manifest);
    }
    if (!has_own_name(manifest)) bare.hand_over();
    if (const auto& followers = manifest.followers)
      take_in_followers(bare, followers.use_count() == 1 ? std::exchange(*followers, {}) : *followers);
  }
  add_new(admitted.not_judged, api_server.not_judged());
  admitted.waiting = bare.take_waiting();
  return admitted;
}

}  // namespace berth::simulation
