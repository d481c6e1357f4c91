#include "simulation/apply/apply_requests.h"

#include "admission/pod_document.h"
#include "simulation/apply/apply_order.h"
#include "simulation/apply/apply_target.h"
#include "workloads/revision.h"

namespace berth::simulation {
namespace {

using Operation = AdmissionRequest::Operation;

Operation operation_on(const ClusterSnapshot& snapshot, const Manifest& manifest, const ObjectPtr& stored) {
  const Object& object = *manifest.object;
  const ApplyTarget* target = manifest.target.get();
  if (is_hook(manifest.document->root()) || (target != nullptr && target->is_absent))
    return Operation::Create;
  // What an earlier manifest has put there has no uid.
  if ((target != nullptr && target->stored) || (stored && !stored->meta.uid.empty()))
    return Operation::Update;
  if (is_workload(object.kind) && !snapshot.knows_all(object.kind) && snapshot.knows_all(Kind::Pod))
    return snapshot.has_pods_of(object) ? Operation::Update : Operation::Create;
  // Nodes are kept apart from other objects.
  const bool is_known =
      object.kind != Kind::Other && object.kind != Kind::Node && snapshot.knows_all(object.kind);
  return is_known ? Operation::Create : Operation::Either;
}

// given has the metadata and the spec, as a template does.
DocumentPtr dependent_document(const Object& made, Editable given) {
  Editable& metadata = given.at("metadata");
  metadata.set("name", made.meta.name);
  metadata.set("labels", labels_document(*made.meta.labels));
  if (!made.meta.controller.is_default())
    metadata.set("ownerReferences", owner_references(*made.meta.controller));
  given.set("apiVersion", info(made.kind).api_version);
  given.set("kind", info(made.kind).name);
  return given.document();
}

// Null for a kind of which berth does not know how it is written.
DocumentPtr controller_document(const WorkloadResource& made, Value parent) {
  const Value spec = parent["spec"];
  if (made.kind == Kind::Job && spec["jobTemplate"].is_map()) {
    Object job{made.kind, made.meta};
    job.meta.labels = job.meta.labels.edited([&](Labels& labels) {
      labels = {};
      for (const Value each : spec["jobTemplate"]["metadata"]["labels"])
        labels[Symbol(each.key())] = Symbol(each.text());
    });
    return dependent_document(job, Editable(spec["jobTemplate"]));
  }
  if (parent["kind"].text() == info(made.kind).name) return dependent_document(made, Editable(parent));
  if (made.kind != Kind::ReplicaSet || !made.pod.tree.is_map()) return nullptr;
  Editable set = Editable::map({{"replicas", made.replicas.value_or(1)},
                                {"minReadySeconds", made.min_ready_seconds},
                                {"selector", Editable(spec["selector"])},
                                {"template", Editable(made.pod.tree)}});
  if (const Symbol* hash = made.pod.labels->find("pod-template-hash"))
    set.at("selector").at("matchLabels").set("pod-template-hash", *hash);
  set.at("template").at("metadata").set("labels", labels_document(*made.pod.labels));
  const Editable metadata = Editable::map({{"annotations", Editable(parent["metadata"]["annotations"])}});
  return dependent_document(made, Editable::map({{"metadata", metadata}, {"spec", set}}));
}

// Nothing if the cluster has it already, at that size.
std::optional<DependentRequest> controller_request(const Cluster& cluster, const Revision& revision,
                                                   WorkloadResource made) {
  const WorkloadResource& workload = *revision.workload();
  DependentRequest dependent{creation_of(made),
                             revision.replicas() > 0 && !workload.paused && !workload.pod.is_sketch};
  if (cluster.objects().find(made.kind, made.meta.key())) {
    if (made.replicas == revision.replicas()) return std::nullopt;
    dependent.request.operation = Operation::Update;
  } else if (controller_type(workload.kind) != ControllerType::CronJob) {
    dependent.request.operation = Operation::Either;  // it is scaled up in steps
    dependent.is_needed &= !revision.stored() || revision.changes_template();
  }
  made.replicas = revision.replicas();
  made.pod.tree = workload.pod.tree;
  dependent.request.document = controller_document(made, root_of(workload.pod.document));
  return dependent;
}

AdmissionRequest controller_revision(const WorkloadResource& workload) {
  AdmissionRequest request{"apps/v1",
                           "ControllerRevision",
                           "controllerrevisions",
                           workload.meta.ns,
                           Symbol(generated_name(workload.meta.name.str() + "-", 0)),
                           workload.pod.labels};
  if (!workload.pod.document) return request;
  const KindInfo& kind = info(workload.kind);
  const OwnerReference owner = reference_to(kind.api_version, kind.name, workload.meta);
  const Editable metadata = Editable::map({{"name", request.name},
                                           {"labels", labels_document(*request.labels)},
                                           {"ownerReferences", owner_references(owner)}});
  const Editable data = Editable::map({{"spec", Editable::map({{"template", Editable(workload.pod.tree)}})}});
  request.document = Editable::map({{"metadata", metadata}, {"data", data}, {"revision", 1}}).document();
  return request;
}

// In the order of a NewPod's claims.
std::vector<Value> claim_templates_of(const NewPod& pod) {
  std::vector<Value> templates;
  if (pod.workload != nullptr) {
    for (const Value each : root_of(pod.source->document)["spec"]["volumeClaimTemplates"])
      templates.push_back(each);
  }
  for (const Value volume : pod.source->tree["spec"]["volumes"]) {
    if (const Value each = volume["ephemeral"]["volumeClaimTemplate"]; each.is_map())
      templates.push_back(each);
  }
  return templates;
}

void add_claims(std::vector<DependentRequest>& requests, const Cluster& cluster, const NewPod& pod,
                bool is_made) {
  const std::vector<Value> templates = claim_templates_of(pod);
  for (size_t index = 0; index < pod.claims.size(); ++index) {
    const PersistentVolumeClaim& claim = *pod.claims[index];
    if (cluster.objects().find(claim.kind, claim.meta.key())) continue;
    DependentRequest& dependent = requests.emplace_back(DependentRequest{creation_of(claim), is_made});
    if (templates.size() == pod.claims.size())
      dependent.request.document = dependent_document(claim, Editable(templates[index]));
  }
}

}  // namespace

std::optional<AdmissionRequest> request_to_apply(const ClusterSnapshot& snapshot, const Manifest& manifest) {
  const ApplyTarget* target = manifest.target.get();
  if (manifest.expansion) return std::nullopt;
  if (manifest.changes_nothing && target->base && !target->options.server_side) return std::nullopt;
  const ObjectPtr stored = snapshot.stored(*manifest.object);
  AdmissionRequest request = creation_of(*manifest.object);
  request.operation = operation_on(snapshot, manifest, stored);
  if (manifest.object->kind == Kind::Pod && (request.operation != Operation::Update || !manifest.merged))
    return std::nullopt;
  if (stored) request.stored_labels = stored->meta.labels;
  if (!is_cut(manifest.document->root(), manifest.object->kind))
    request.document = manifest.merged ? manifest.merged : manifest.document;
  if (target == nullptr) return request;
  request.api_version = target->api_version;
  if (!target->stored_is_cut) request.stored = target->stored;
  request.definition = target->definition;
  if (const Value spec = root_of(target->definition)["spec"]; spec.is_map()) {
    request.plural = spec["names"]["plural"].text();
  }
  return request;
}

std::vector<DependentRequest> dependent_requests(const ClusterSnapshot& snapshot, const Manifest& manifest) {
  const Cluster& cluster = snapshot.cluster();
  std::vector<DependentRequest> requests;
  if (manifest.new_pod) add_claims(requests, cluster, *manifest.new_pod, true);
  if (is_workload(manifest.object->kind)) {
    const Revision revision(cluster, as<WorkloadResource>(manifest.object));
    const WorkloadResource& workload = *revision.workload();
    const bool makes_pods = revision.replicas() > 0 && !workload.paused;
    const bool is_new = !revision.stored() || revision.changes_template();
    add_claims(requests, cluster, revision.pod(std::max(revision.replicas() - 1, 0)), makes_pods);
    const ControllerType type = controller_type(workload.kind);
    if (const WorkloadPtr& controller = revision.controller()) {
      if (std::optional<DependentRequest> request = controller_request(cluster, revision, *controller))
        requests.push_back(std::move(*request));
    } else if (is_new && !manifest.expansion &&
               (type == ControllerType::StatefulSet || type == ControllerType::DaemonSet)) {
      requests.push_back({controller_revision(workload), makes_pods});
    }
  }
  for (DependentRequest& each : requests) each.request.made_for = subject_of(*manifest.object);
  return requests;
}

}  // namespace berth::simulation
