#include "admission/caveats.h"

#include "admission/draft.h"
#include "admission/injections.h"
#include "admission/limit_ranger.h"
#include "admission/namespace_annotations.h"
#include "admission/quota/critical_pods.h"
#include "admission/security/pod_security.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

using List = std::vector<NotJudged>;

void add_named_objects(List& list, const PodRequest& sent) {
  const auto add = [&list](Kind kind, const ObjectKey& key) {
    list.push_back({subject_of(kind, key),
                    fmt::format("pods name it, but the input does not list {}", info(kind).plural)});
  };
  const PodSpec& spec = *sent.request.pod->spec;
  if (!has_service_account(sent).has_value())
    add(Kind::ServiceAccount, {sent.meta().ns, sent.request.source->service_account});
  if (sent.may_lack(Kind::PriorityClass, spec.priority_class_name) && !spec.priority_class_name.empty() &&
      find_priority_class(sent.cluster, spec.priority_class_name) == nullptr)
    add(Kind::PriorityClass, {{}, spec.priority_class_name});
  if (sent.may_lack(Kind::RuntimeClass, spec.runtime_class_name) && !spec.runtime_class_name.empty() &&
      !sent.cluster.objects().find(Kind::RuntimeClass, {{}, spec.runtime_class_name}))
    add(Kind::RuntimeClass, {{}, spec.runtime_class_name});
}

// The API server takes the LimitRanges in no fixed order.
void add_rival_defaults(List& list, const PodRequest& sent) {
  if (sent.cluster.objects().all(Kind::LimitRange).empty()) return;
  ResourceRequirements first;
  bool rivals = false;
  const auto compare = [&](ResourceList ResourceRequirements::* side, const ResourceList& defaults) {
    for (const auto& [name, value] : defaults) {
      const Quantity* other = (first.*side).find(name);
      if (other == nullptr || std::is_eq(*other <=> value)) continue;
      for_each_container(*sent.request.pod->spec, [&, &key = name](const Container& each) {
        rivals = rivals || (!(each.resources.*side).contains(key) && !each.resources.limits.contains(key));
      });
    }
    fill_in(first.*side, defaults);
  };
  for_each_limit(sent.cluster, sent.meta().ns, "Container",
                 [&](const LimitRange&, const LimitRangeItem& item) {
                   compare(&ResourceRequirements::limits, item.default_limits);
                   compare(&ResourceRequirements::requests, item.default_requests);
                 });
  if (!rivals) return;
  list.push_back({subject_of(Kind::Namespace, {{}, sent.meta().ns}),
                  "its LimitRanges give different defaults, and the API server may use any; berth took the "
                  "first by name",
                  true});
}

void add_namespace(List& list, const PodRequest& sent) {
  const bool is_plain =
      sent.ns != nullptr && sent.ns->meta.annotations->empty() && !opts_into_override(sent.ns->meta);
  if (is_plain || (sent.ns == nullptr && sent.settings.knows_all_namespaces)) return;
  const std::string subject = subject_of(Kind::Namespace, {{}, sent.meta().ns});
  if (sent.ns == nullptr) {
    list.push_back({subject,
                    "it is not in the input, so whether it exists, and what its labels and annotations ask "
                    "of pods, is unknown"});
    return;
  }
  const Labels& annotations = *sent.ns->meta.annotations;
  if (annotations.contains(kDefaultTolerationsAnnotation) ||
      annotations.contains(kAllowedTolerationsAnnotation))
    list.push_back({subject, "PodTolerationRestriction may add tolerations to its pods, or refuse theirs"});
  if (opts_into_override(sent.ns->meta) && !sent.settings.override_percents &&
      sent.cluster.objects().all(Kind::ClusterResourceOverride).empty())
    list.push_back({subject, "it asks for the ClusterResourceOverride, which is not in the input", true});
}

void add_inferred_plugin(List& list, const PodRequest& sent) {
  if (!sent.settings.injections || !sent.settings.injections->tolerating_pod) return;
  PodDraft draft(sent);
  apply_defaults(draft);
  tolerate_extended_resources(draft);
  if (draft.spec.tolerations == sent.request.pod->spec->tolerations) return;
  list.push_back({.subject = fmt::format("AdmissionPlugin/{}", kExtendedResourceToleration),
                  .reason = "it is enabled, as inferred from the running pod " +
                            sent.settings.injections->tolerating_pod->meta.key().text(),
                  .is_inferred = true});
}

}  // namespace

bool is_of_deployment_config(const Pod& pod) {
  static const Symbol label("deploymentconfig");
  return pod.meta.labels->contains(label);
}

Caveats caveats_of(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod) {
  const PodRequest sent(cluster, settings, pod);
  Caveats caveats;
  List& list = caveats.not_judged;
  add_namespace(list, sent);
  add_rival_defaults(list, sent);
  add_named_objects(list, sent);
  if (const auto doubt = doubt_about_critical_quota(cluster, *pod.pod)) list.push_back(*doubt);
  bool has_passed_constraints = false;
  if (has_hooks(cluster, settings)) {
    SpecAdmission admission = admit_spec(cluster, settings, pod);
    add_new(list, admission.not_judged);
    caveats.policy_warnings = std::move(admission.warnings);
    has_passed_constraints = admission.has_passed_constraints;
    add_inferred_plugin(list, sent);
  }
  if (!has_passed_constraints &&
      (is_under_context_constraints(sent) || settings.override_percents || is_of_deployment_config(*pod.pod)))
    list.push_back({"SecurityContextConstraints", "OpenShift may refuse pods for their security context"});
  if (const std::optional<std::string> complaint = pod_security_warning(sent))
    caveats.warnings.push_back("would violate PodSecurity " + *complaint);
  return caveats;
}

}  // namespace berth::admission
