// The simulated API server's policies and webhooks, for all but new pods.
#include "admission/default_storage_class.h"
#include "admission/policies/review.h"
#include "api/decode/decode.h"
#include "base/editable.h"
#include "base/format.h"
#include "simulation/apply/apply_requests.h"
#include "simulation/apply/apply_target.h"
#include "simulation/simulated_api_server.h"

namespace berth::simulation {
namespace {

// Only what a mutation may change is taken over, since the given object may be renamed or scaled.
ObjectPtr changed_workload(const WorkloadResource& given, const WorkloadResource& changed, Value sent) {
  const auto workload = std::make_shared<WorkloadResource>(given);
  const auto terms = [](auto& of) {
    return std::tie(of.meta.labels, of.pod, of.strategy, of.paused, of.claim_templates);
  };
  terms(*workload) = terms(changed);
  const std::optional<int32_t> replicas =
      as<WorkloadResource>(decode_object(given.kind, sent).object)->replicas;
  if (changed.replicas != replicas.value_or(workload_info(given.kind).pods.default_count))
    workload->replicas = changed.replicas;
  return workload;
}

// Of the other kinds, only these have fields that mutation changes and that placement reads.
ObjectPtr changed_object(const ObjectPtr& given, const AdmissionRequest& request,
                         const DocumentPtr& document) {
  if (given->kind == Kind::Other) return with_whole_document(given, document, root_of(request.definition));
  if (!is_workload(given->kind) && given->kind != Kind::Namespace &&
      given->kind != Kind::PersistentVolumeClaim)
    return given;
  Editable whole(document->root());
  whole.at("metadata").set("name", given->meta.name);
  whole.at("metadata").set("uid", given->meta.uid.str());
  const DocumentPtr named = whole.document();
  const Decoded decoded = decode_object(given->kind, named->root(), given->meta.ns.view());
  if (decoded.problem) return given;
  if (!is_workload(given->kind)) return decoded.object;
  return changed_workload(*as<WorkloadResource>(given),
                          *as<WorkloadResource>(with_whole_document(decoded.object, named)),
                          request.document->root());
}

// Of what a controller makes.
bool changes_placement(const Cluster& cluster, const AdmissionRequest& request, Value changed) {
  const std::optional<Kind> kind = find_kind(request.api_version, request.kind);
  if (!kind) return false;
  const ObjectPtr before = decode_object(*kind, request.document->root()).object;
  const ObjectPtr after = decode_object(*kind, changed).object;
  if (is_workload(*kind))
    return as<WorkloadResource>(before)->pod.spec != as<WorkloadResource>(after)->pod.spec;
  const auto& [written, stored] =
      std::pair(*as<PersistentVolumeClaim>(before), *as<PersistentVolumeClaim>(after));
  return std::is_neq(written.terms.size <=> stored.terms.size) ||
         stored.terms.storage_class !=
             (written.names_class ? written.terms.storage_class : default_storage_class(cluster));
}

// A snapshot does not tell whether the rest of it changes, and so whether anything is sent.
bool may_be_unchanged(const ClusterSnapshot& snapshot, const Manifest& manifest) {
  if (!manifest.target || !manifest.target->stored_is_cut || !is_workload(manifest.object->kind))
    return false;
  const WorkloadPtr given = as<WorkloadResource>(manifest.object);
  const WorkloadPtr stored = as<WorkloadResource>(snapshot.stored(*given));
  return stored && same_template(given->pod, stored->pod) && given->replicas == stored->replicas &&
         given->meta.labels == stored->meta.labels && !manifest.target->options.server_side;
}

}  // namespace

Manifest SimulatedApiServer::reviewed(Manifest manifest) {
  const AdmissionSettings& settings = snapshot_.settings();
  if (manifest.refusal || !manifest.document || manifest.is_stored_pod() || !has_hooks(cluster(), settings))
    return manifest;
  const std::string subject = subject_of(*manifest.object);
  const auto review = [&](const AdmissionRequest& request, bool is_sent) {
    ReviewedObject result = review_object(cluster(), settings, request);
    add_new(not_judged_, result.not_judged);
    for (const std::string& warning : result.warnings) policy_warnings_[subject].insert(warning);
    if (result.refusal && is_sent) manifest.refusal = std::make_shared<Refusal>(*result.refusal);
    return result;
  };
  if (const std::optional<AdmissionRequest> request = request_to_apply(snapshot_, manifest)) {
    const ReviewedObject result = review(*request, !may_be_unchanged(snapshot_, manifest));
    if (result.refusal && !manifest.refusal)
      add_new(not_judged_, {{subject, "if the apply changes it at all, which a snapshot does not tell: " +
                                          result.refusal->message}});
    if (result.changed && !result.refusal)
      manifest.object = changed_object(manifest.object, *request, result.changed);
  }
  for (const auto& [request, is_needed] : dependent_requests(snapshot_, manifest)) {
    if (manifest.refusal) break;
    const ReviewedObject result = review(request, is_needed);
    if (result.refusal && !is_needed)
      policy_warnings_[subject].insert("its controller would be refused: " + result.refusal->message);
    if (result.changed && changes_placement(cluster(), request, result.changed->root())) {
      add_new(not_judged_,
              {{subject, fmt::format("admission changes its {}, and berth judged them as they were written",
                                     request.plural)}});
    }
  }
  return manifest;
}

}  // namespace berth::simulation
