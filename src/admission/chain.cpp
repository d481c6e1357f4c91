#include "admission/chain.h"

#include "admission/default_storage_class.h"
#include "admission/device_claims.h"
#include "admission/draft.h"
#include "admission/faults.h"
#include "admission/limit_ranger.h"
#include "admission/policies/review.h"
#include "admission/quota/critical_pods.h"
#include "admission/quota/quota_check.h"
#include "admission/validation/object_validation.h"
#include "admission/validation/validation.h"
#include "api/core/pod_defaults.h"
#include "api/other_object.h"
#include "base/format.h"

namespace berth::admission {
namespace {

std::optional<Refusal> check_namespace(const Namespace* ns, Kind kind, std::string_view name) {
  if (ns == nullptr || !ns->meta.terminating) return std::nullopt;
  return forbidden(Refusal::Cause::NamespaceTerminating, kind, name,
                   fmt::format("unable to create new content in namespace {} because it is being terminated",
                               ns->meta.name));
}

Interned<Tolerations> with_default_tolerations(const Interned<Tolerations>& own) {
  static const std::array kKeys = {Symbol("node.kubernetes.io/not-ready"),
                                   Symbol("node.kubernetes.io/unreachable")};
  return own.edited([](Tolerations& tolerations) {
    for (const Symbol& key : kKeys) {
      const bool present = std::ranges::any_of(tolerations, [&key](const Toleration& each) {
        return (each.key.empty() || each.key == key) &&
               (each.effect == TaintEffect::Any || each.effect == TaintEffect::NoExecute);
      });
      if (!present) tolerations.push_back({key, Toleration::Operator::Exists, {}, TaintEffect::NoExecute});
    }
  });
}

void add_default_tolerations(PodSpec& spec) {
  static const Interned<Tolerations> usual = with_default_tolerations({});
  spec.tolerations = spec.tolerations.is_default() ? usual : with_default_tolerations(spec.tolerations);
}

void merge_all_label_keys(PodSpec& spec, const Labels& labels) {
  using enum Requirement::Operator;
  const auto merge_term = [&labels](PodAffinityTerm& term) {
    merge_label_keys(term.selector, term.match_label_keys, In, labels);
    merge_label_keys(term.selector, term.mismatch_label_keys, NotIn, labels);
  };
  const auto has_keys = [](const PodAffinityTerm& term) {
    return !term.match_label_keys.empty() || !term.mismatch_label_keys.empty();
  };
  for (Interned<PodAffinity>* affinity : {&spec.pod_affinity, &spec.pod_anti_affinity}) {
    if (std::ranges::none_of((*affinity)->required, has_keys) &&
        std::ranges::none_of((*affinity)->preferred, has_keys, &WeightedPodAffinityTerm::term))
      continue;
    *affinity = affinity->edited([&](PodAffinity& terms) {
      for (PodAffinityTerm& term : terms.required) merge_term(term);
      for (WeightedPodAffinityTerm& weighted : terms.preferred) merge_term(weighted.term);
    });
  }
  if (std::ranges::all_of(*spec.topology_spread,
                          [](const auto& each) { return each.match_label_keys.empty(); }))
    return;
  spec.topology_spread = spec.topology_spread.edited([&](std::vector<TopologySpreadConstraint>& constraints) {
    for (TopologySpreadConstraint& each : constraints)
      merge_label_keys(each.selector, each.match_label_keys, In, labels);
  });
}

bool could_take_defaults(const PodSpec& spec) {
  return any_container(spec, has_lone_limit) || spec.resources != ResourceRequirements();
}

// An apply leaves alone what the manifest omits, so a claim keeps its class and its volume.
ObjectPtr complete_claim(const Cluster& cluster, PersistentVolumeClaim claim) {
  if (const auto* stored = cluster.objects().find<PersistentVolumeClaim>(claim.meta.key())) {
    const Quantity size = claim.terms.size;
    claim = *stored;
    claim.terms.size = size;
  } else {
    if (!claim.names_class) claim.terms.storage_class = default_storage_class(cluster);
    if (!cluster.features().has(Feature::VolumeAttributesClass)) claim.terms.attributes_class = {};
  }
  return std::make_shared<PersistentVolumeClaim>(std::move(claim));
}

std::optional<Refusal> check_object(const Cluster& cluster, const Object& object) {
  const ObjectPtr stored = cluster.objects().find(object.kind, object.meta.key());
  const Symbol shown = shown_key(object).name;
  const std::string_view name = shown.view();
  const auto* ns = stored ? nullptr : cluster.objects().find<Namespace>({{}, object.meta.ns});
  if (auto refusal = check_namespace(ns, object.kind, name)) return refusal;
  if (is_workload(object.kind)) {
    if (auto refusal = validate_workload(static_cast<const WorkloadResource&>(object),
                                         as<WorkloadResource>(stored).get()))
      return refusal;
  }
  if (auto refusal = check_device_claim(cluster, object, stored.get())) return refusal;
  if (object.kind == Kind::PersistentVolumeClaim) {
    if (auto refusal = check_limit_ranges(cluster, static_cast<const PersistentVolumeClaim&>(object)))
      return refusal;
  }
  return check_quotas(cluster, object, stored.get(), name);
}

}  // namespace

PodRequest::PodRequest(const Cluster& in, const AdmissionSettings& with, const NewPod& pod)
    : cluster(in), settings(with), request(pod), ns(in.objects().find<Namespace>({{}, pod.pod->meta.ns})) {}

Refusal PodRequest::forbid(Refusal::Cause cause, std::string_view reason) const {
  return forbidden(cause, Kind::Pod, request.shown_name, reason);
}

void apply_defaults(PodDraft& draft) {
  for_each_container(draft.spec, [&draft](const Container& container) {
    for (const auto& [name, limit] : container.resources.limits) {
      if (container.resources.requests.contains(name)) continue;
      draft.origins.record({.field = {container.name, name, ResourceField::Side::Request},
                            .rule = Origin::Rule::CopiedLimit,
                            .value = limit,
                            .basis = ResourceField{container.name, name, ResourceField::Side::Limit},
                            .basis_value = limit});
    }
  });
  apply_pod_defaults(draft.spec);
}

std::optional<Refusal> mutate(PodDraft& draft) {
  drop_disabled_fields(draft.spec, draft.settings.features);
  apply_defaults(draft);
  if (draft.ns == nullptr) {
    if (auto refusal = check_namespace_exists(draft.cluster, draft.settings, draft.meta().ns)) return refusal;
  } else if (auto refusal = check_namespace(draft.ns, Kind::Pod, draft.request.shown_name)) {
    return refusal;
  }
  apply_limit_range_defaults(draft);
  if (auto refusal = check_service_account(draft)) return refusal;
  if (auto refusal = merge_namespace_node_selector(draft)) return refusal;
  if (auto refusal = resolve_priority(draft)) return refusal;
  add_default_tolerations(draft.spec);
  tolerate_extended_resources(draft);
  if (auto refusal = apply_runtime_class(draft)) return refusal;
  apply_resource_override(draft);
  return std::nullopt;
}

std::optional<Refusal> validate(const PodDraft& draft) {
  if (auto refusal = validate_pod(draft)) return refusal;
  if (auto refusal = check_limit_ranges(draft)) return refusal;
  if (auto refusal = draft.has_passed_pod_security ? std::nullopt : check_pod_security(draft)) return refusal;
  return check_overhead(draft);
}

SpecAdmission admit_spec(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod) {
  PodDraft draft(PodRequest(cluster, settings, pod));
  std::optional<Refusal> refusal = mutate(draft);
  if (!refusal && has_hooks(cluster, settings)) return review_pod(std::move(draft));
  if (!refusal) refusal = validate(draft);
  return conclude(draft, std::move(refusal));
}

SpecAdmission conclude(PodDraft& draft, std::optional<Refusal> refusal) {
  merge_all_label_keys(draft.spec, *draft.meta().labels);
  const Interned<PodSpec> spec(std::move(draft.spec));
  SpecAdmission admission{spec, spec, std::move(refusal), draft.origins};
  // A stored pod gets the defaults again whenever it is read.
  if (!admission.refusal && could_take_defaults(*spec)) {
    draft.spec = *spec;
    apply_defaults(draft);
    admission.stored = Interned<PodSpec>(std::move(draft.spec));
  }
  admission.stored_origins = std::move(draft.origins);
  return admission;
}

Admission finish_admission(const Cluster& cluster, const NewPod& pod, const SpecAdmission& admission) {
  auto admitted = std::make_shared<Pod>(*pod.pod);
  admitted->spec = admission.judged;
  if (admission.labels) admitted->meta.labels = *admission.labels;
  std::optional<Refusal> refusal = admission.refusal;
  if (!refusal) refusal = check_critical_quota(cluster, *admitted);
  if (!refusal) refusal = check_quotas(cluster, *admitted, nullptr, pod.shown_name, admission.origins);
  if (refusal) {
    refusal->of_deployer = pod.is_deployer;
    return {std::move(admitted), std::move(refusal), admission.origins};
  }
  if (admission.stored != admission.judged) admitted->spec = admission.stored;
  return {std::move(admitted), std::nullopt, admission.stored_origins};
}

Admission admit_pod(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod) {
  return finish_admission(cluster, pod, admit_spec(cluster, settings, pod));
}

ObjectAdmission admit_object(const Cluster& cluster, const ObjectPtr& object) {
  const ObjectPtr complete = object->kind == Kind::PersistentVolumeClaim
                                 ? complete_claim(cluster, *as<PersistentVolumeClaim>(object))
                                 : object;
  if (auto refusal =
          validate_object(*complete, cluster.objects().find(object->kind, object->meta.key()).get()))
    return {complete, std::move(refusal)};
  if (object->meta.ns.empty()) return {complete, std::nullopt};
  return {complete, check_object(cluster, *complete)};
}

}  // namespace berth::admission
