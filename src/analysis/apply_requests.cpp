#include "analysis/apply_requests.h"

#include "admission/revision.h"
#include "analysis/unjudged.h"
#include "input/objects.h"

namespace berth {
namespace {

// Without the server's discovery, this goes by the names of Kubernetes' own kinds, which others follow.
bool is_cluster_scoped(std::string_view kind) {
  constexpr auto kOthers = std::to_array<std::string_view>(
      {"APIService", "CertificateSigningRequest", "CustomResourceDefinition", "FlowSchema", "IPAddress",
       "PodSecurityPolicy", "PriorityLevelConfiguration", "ResourceSlice", "ServiceCIDR",
       "VolumeSnapshotContent"});
  return kind.starts_with("Cluster") || kind.ends_with("Class") || std::ranges::count(kOthers, kind) > 0;
}

// berth does not read all of an object, so one that looks unchanged may be an update.
ObjectRequest request_to_apply(const Scene& scene, const Object& object) {
  ObjectRequest request = creation_of(object);
  const ObjectPtr stored = object.kind == Kind::Pod
                               ? scene.find_pod(object.meta.key())
                               : scene.cluster().objects().find(object.kind, object.meta.key());
  const bool is_known = scene.accounts_for(object.kind) && !scene.settings().is_unread(object.kind);
  // Helm deletes a hook before it creates it again, and nodes are kept apart from other objects.
  if (object.meta.annotations->contains("helm.sh/hook") || object.kind == Kind::Node ||
      (!stored && !is_known)) {
    request.operation = ObjectRequest::Operation::Either;
  } else if (stored) {
    request.operation = ObjectRequest::Operation::Update;
  }
  if (stored) request.stored_labels = stored->meta.labels;
  return request;
}

void add_dependents(std::vector<ObjectRequest>& requests, const Scene& scene, const Manifest& manifest) {
  const auto add_claims = [&](const NewPod& pod) {
    for (const ClaimPtr& claim : pod.claims) requests.push_back(creation_of(*claim));
  };
  if (manifest.new_pod) return add_claims(*manifest.new_pod);
  if (!is_workload(manifest.object->kind)) return;
  const Revision revision(scene.cluster(), as<Workload>(manifest.object));
  const NewPod sample = revision.pod(0);
  add_claims(sample);
  const ControllerType type = controller_type(manifest.object->kind);
  if (const WorkloadPtr& controller = revision.controller()) {
    requests.push_back(creation_of(*controller));
    if (type != ControllerType::CronJob)
      requests.back().operation = ObjectRequest::Operation::Either;  // it is scaled
  } else if (type == ControllerType::StatefulSet || type == ControllerType::DaemonSet) {
    requests.push_back({"apps", "ControllerRevision", manifest.object->meta.ns,
                        revision.workload()->pod.labels, ObjectRequest::Operation::Create});
  }
}

}  // namespace

ObjectRequest request_for(const InputObject& input, std::string_view default_namespace) {
  const size_t slash = input.api_version.find('/');
  ObjectRequest request{std::string(input.api_version.substr(0, slash == std::string_view::npos ? 0 : slash)),
                        std::string(input.kind)};
  if (!is_cluster_scoped(input.kind)) request.ns = Symbol(input.ns.empty() ? default_namespace : input.ns);
  Labels labels;
  for (const Value label : input.tree["metadata"]["labels"])
    labels[Symbol(label.key())] = Symbol(label.text());
  request.labels = Interned<Labels>(std::move(labels));
  return request;
}

std::vector<ObjectRequest> requests_of(const Scene& scene, const Applied& applied) {
  std::vector<ObjectRequest> requests;
  for (const Manifest& manifest : applied.manifests()) {
    if (manifest.is_stored_pod()) continue;
    requests.push_back(request_to_apply(scene, *manifest.object));
    add_dependents(requests, scene, manifest);
  }
  std::ranges::copy(applied.undecoded(), std::back_inserter(requests));
  return requests;
}

void note_hooks(std::vector<NotJudged>& all, const Cluster& cluster,
                std::span<const ObjectRequest> requests) {
  std::vector<NotJudged> found;
  for (const ObjectRequest& request : requests) add_new(found, hooks_that_see(cluster, request));
  add_new(all, found);
}

}  // namespace berth
