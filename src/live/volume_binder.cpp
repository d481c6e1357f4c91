#include "live/volume_binder.h"

#include "base/format.h"
#include "cluster/volumes/bound_volume.h"
#include "live/writes.h"

namespace berth::live {
namespace {

bool is_reserved_for(const PersistentVolume& volume, const PersistentVolumeClaim& claim) {
  return volume.claim == claim.meta.key() && volume.claim_uid == claim.meta.uid;
}

Symbol selected_node(const PersistentVolumeClaim& claim) {
  return claim.meta.annotations->get(kSelectedNodeAnnotation);
}

}  // namespace

void VolumeBinder::start(const Placement& placement, Duration timeout) {
  const ObjectKey pod = placement.pod->meta.key();
  Job& job = jobs_[pod] = {++last_job_, placement.node, loop_.now() + timeout};
  for (const VolumeChoice& choice : placement.volumes) write(pod, job, job.steps.emplace_back(Step{choice}));
  check_soon();
}

void VolumeBinder::write(const ObjectKey& pod, Job& job, Step& step) {
  const auto* claim = cluster_.objects().find<PersistentVolumeClaim>(step.choice.claim);
  const auto* volume = cluster_.objects().find<PersistentVolume>({{}, step.choice.volume});
  const bool provisions = step.choice.volume.empty();
  if (claim == nullptr || (!provisions && volume == nullptr)) return;
  if (provisions ? selected_node(*claim) == job.node : is_reserved_for(*volume, *claim)) return;
  step.patched_version = provisions ? claim->meta.resource_version : volume->meta.resource_version;
  ++job.unanswered;
  const auto current = [this, pod, id = job.id]() -> Job* {
    Job* found = lookup(jobs_, pod);
    return found != nullptr && found->id == id ? found : nullptr;
  };
  dispatcher_.submit(
      Urgency::Binding,
      [current, request = provisions ? select_node_request(*claim, job.node)
                                     : reserve_volume_request(*volume, *claim)] {
        return current() == nullptr ? std::nullopt : std::optional(request);
      },
      [this, current](const Reply& reply) {
        Job* found = current();
        if (found == nullptr) return;
        --found->unanswered;
        // After a conflict, the newer version will show whether it has what we wanted.
        if (!reply.ok() && reply.status != kStatusConflict) found->error = Error{reply.message()};
        check_soon();
      });
}

void VolumeBinder::check_soon() {
  if (!jobs_.empty()) check_.set_soon();
}

void VolumeBinder::check() {
  std::vector<std::pair<ObjectKey, Result<>>> ended;
  for (const auto& [pod, job] : jobs_) {
    const Result<bool> complete = progress(job);
    if (!complete) {
      ended.emplace_back(
          pod, fail("running PreBind plugin \"VolumeBinding\": binding volumes: " + complete.error().cause));
    } else if (*complete) {
      ended.emplace_back(pod, Result<>());
    } else {
      check_.set_by(job.deadline);
    }
  }
  for (const auto& [pod, outcome] : ended) {
    if (jobs_.erase(pod) != 0) on_done_(pod, outcome);
  }
}

Result<bool> VolumeBinder::progress(const Job& job) const {
  if (job.error) return fail(*job.error);
  const NodeId node = cluster_.nodes().find(job.node);
  if (node == kNoNode) return fail(fmt::format("node \"{}\" not found", job.node));
  bool complete = job.unanswered == 0;
  for (const Step& step : job.steps) {
    Result<bool> done = progress(step, cluster_.nodes()[node]);
    if (!done) return done;
    complete = complete && *done;
  }
  if (!complete && loop_.now() >= job.deadline) return fail("context deadline exceeded");
  return complete;
}

Result<bool> VolumeBinder::progress(const Step& step, const Node& node) const {
  const ObjectStore& objects = cluster_.objects();
  const auto* claim = objects.find<PersistentVolumeClaim>(step.choice.claim);
  if (claim == nullptr)
    return fail(fmt::format("persistentvolumeclaim \"{}\" not found", step.choice.claim.name));
  if (claim->is_bound()) {
    // It need not be the volume that we chose.
    const auto* volume = objects.find<PersistentVolume>({{}, claim->volume_name});
    if (volume == nullptr) return false;
    if (BoundVolume(cluster_, *volume).is_reached_by(cluster_.nodes().find(node.meta.name))) return true;
    return fail(
        fmt::format("pv \"{}\" node affinity doesn't match node \"{}\"", volume->meta.name, node.meta.name));
  }
  if (step.choice.volume.empty()) {
    if (claim->meta.resource_version == step.patched_version || selected_node(*claim) == node.meta.name)
      return false;
    return fail(fmt::format("provisioning failed for PVC \"{}\"", claim->meta.name));
  }
  const auto* volume = objects.find<PersistentVolume>({{}, step.choice.volume});
  if (volume == nullptr) return fail(fmt::format("persistentvolume \"{}\" not found", step.choice.volume));
  if (volume->meta.resource_version == step.patched_version || is_reserved_for(*volume, *claim)) return false;
  return fail(fmt::format("ClaimRef got reset for pv \"{}\"", volume->meta.name));
}

}  // namespace berth::live
