#include "analysis/check/apply_requests.h"

#include "input/objects.h"
#include "simulation/input_gaps.h"
#include "workloads/revision.h"

namespace berth::analysis {
namespace {

// berth does not read all of an object, so one that looks unchanged may be an update.
AdmissionRequest request_to_apply(const ClusterSnapshot& snapshot, const Object& object) {
  AdmissionRequest request = creation_of(object);
  const ObjectPtr stored = object.kind == Kind::Pod
                               ? snapshot.find_pod(object.meta.key())
                               : snapshot.cluster().objects().find(object.kind, object.meta.key());
  const bool is_known = object.kind != Kind::Other && snapshot.accounts_for(object.kind) &&
                        !snapshot.settings().is_unread(object.kind);
  // Helm deletes a hook before it creates it again, and nodes are kept apart from other objects.
  if (object.meta.annotations->contains("helm.sh/hook") || object.kind == Kind::Node ||
      (!stored && !is_known)) {
    request.operation = AdmissionRequest::Operation::Either;
  } else if (stored) {
    request.operation = AdmissionRequest::Operation::Update;
  }
  if (stored) request.stored_labels = stored->meta.labels;
  return request;
}

void add_dependents(std::vector<AdmissionRequest>& requests, const ClusterSnapshot& snapshot,
                    const Manifest& manifest) {
  const auto add_claims = [&](const NewPod& pod) {
    for (const ClaimPtr& claim : pod.claims) requests.push_back(creation_of(*claim));
  };
  if (manifest.new_pod) return add_claims(*manifest.new_pod);
  if (!is_workload(manifest.object->kind)) return;
  const Revision revision(snapshot.cluster(), as<WorkloadResource>(manifest.object));
  const NewPod sample = revision.pod(0);
  add_claims(sample);
  const ControllerType type = controller_type(manifest.object->kind);
  if (const WorkloadPtr& controller = revision.controller()) {
    requests.push_back(creation_of(*controller));
    if (type != ControllerType::CronJob)
      requests.back().operation = AdmissionRequest::Operation::Either;  // it is scaled
  } else if (!manifest.expansion &&
             (type == ControllerType::StatefulSet || type == ControllerType::DaemonSet)) {
    requests.push_back({"apps", "ControllerRevision", manifest.object->meta.ns,
                        revision.workload()->pod.labels, AdmissionRequest::Operation::Create});
  }
}

}  // namespace

std::vector<AdmissionRequest> requests_of(const ClusterSnapshot& snapshot, const Applied& applied) {
  std::vector<AdmissionRequest> requests;
  for (const Manifest& manifest : applied.manifests()) {
    if (manifest.is_stored_pod() || manifest.is_deletion()) continue;
    if (!manifest.expansion) {
      requests.push_back(request_to_apply(snapshot, *manifest.object));
      requests.back().document = manifest.document;
    }
    add_dependents(requests, snapshot, manifest);
  }
  return requests;
}

void note_hooks(std::vector<NotJudged>& all, const ClusterSnapshot& snapshot,
                std::span<const AdmissionRequest> requests) {
  std::vector<NotJudged> found;
  for (const AdmissionRequest& request : requests)
    add_new(found, snapshot.settings().external->review(snapshot.cluster(), request));
  add_new(all, found);
}

}  // namespace berth::analysis
