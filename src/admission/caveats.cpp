#include "admission/caveats.h"

#include "admission/draft.h"
#include "admission/limit_ranger.h"
#include "admission/pod_security.h"
#include "api/admission_hooks.h"
#include "base/format.h"

namespace berth {
namespace {

using List = std::vector<NotJudged>;

std::string subject_of(Kind kind, const ObjectKey& key) {
  return fmt::format("{}/{}", info(kind).name, key.text());
}

// With no Namespace to match against, a hook may well match.
bool sees(const AdmissionHook& hook, const PodDraft& draft) {
  return hook.sees_pods && hook.object_selector.matches(*draft.meta().labels) &&
         (draft.ns == nullptr || hook.namespace_selector.matches(*draft.ns->meta.labels));
}

std::span<const AdmissionHook> hooks_of(const ObjectPtr& object) {
  return static_cast<const AdmissionHooks&>(*object).hooks;
}

void add_webhooks(List& list, const PodDraft& draft, Kind kind) {
  const bool mutating = kind == Kind::MutatingWebhookConfiguration;
  for (const ObjectPtr& object : draft.cluster.objects().in_namespace(kind, {})) {
    for (const AdmissionHook& hook : hooks_of(object)) {
      // The override's own webhook is one that berth does judge.
      const bool is_override = hook.name == "clusterresourceoverrides.admission.autoscaling.openshift.io";
      if (!sees(hook, draft) || is_override) continue;
      list.push_back(
          {subject_of(kind, object->meta.key()),
           fmt::format("webhook {} may {} pods", hook.name, mutating ? "change or refuse" : "refuse"),
           mutating});
    }
  }
}

// A policy acts only through a binding, but the input may have left all bindings out.
void add_policies(List& list, const PodDraft& draft, Kind kind, Kind binding_kind) {
  const bool mutating = kind == Kind::MutatingAdmissionPolicy;
  const std::span<const ObjectPtr> bindings = draft.cluster.objects().in_namespace(binding_kind, {});
  for (const ObjectPtr& policy : draft.cluster.objects().in_namespace(kind, {})) {
    const auto acts = [&](const ObjectPtr& object) {
      return std::ranges::any_of(hooks_of(object), [&](const AdmissionHook& hook) {
        return hook.name == policy->meta.name && sees(hook, draft);
      });
    };
    if (!acts(policy) || (!bindings.empty() && std::ranges::none_of(bindings, acts))) continue;
    list.push_back({subject_of(kind, policy->meta.key()),
                    fmt::format("an admission policy that may {} pods", mutating ? "change" : "refuse"),
                    mutating});
  }
}

void add_named_objects(List& list, const PodDraft& draft) {
  const auto add = [&list](Kind kind, const ObjectKey& key) {
    list.push_back({subject_of(kind, key),
                    fmt::format("pods name it, but the input does not list {}", info(kind).plural)});
  };
  const PodSpec& spec = draft.spec;
  if (!has_service_account(draft).has_value())
    add(Kind::ServiceAccount, {draft.meta().ns, draft.request.source->service_account});
  if (draft.settings.is_unread(Kind::PriorityClass) && !spec.priority_class_name.empty() &&
      find_priority_class(draft.cluster, spec.priority_class_name) == nullptr)
    add(Kind::PriorityClass, {{}, spec.priority_class_name});
  if (draft.settings.is_unread(Kind::RuntimeClass) && !spec.runtime_class_name.empty() &&
      !draft.cluster.objects().find(Kind::RuntimeClass, {{}, spec.runtime_class_name}))
    add(Kind::RuntimeClass, {{}, spec.runtime_class_name});
}

// The API server takes the LimitRanges in no fixed order.
void add_rival_defaults(List& list, const PodDraft& draft) {
  ResourceRequirements first;
  bool rivals = false;
  const auto compare = [&](ResourceList ResourceRequirements::* side, const ResourceList& defaults) {
    for (const auto& [name, value] : defaults) {
      const Quantity* other = (first.*side).find(name);
      if (other == nullptr || std::is_eq(*other <=> value)) continue;
      for_each_container(draft.spec, [&, &key = name](const Container& each) {
        rivals = rivals || !(each.resources.*side).contains(key);
      });
    }
    fill_in(first.*side, defaults);
  };
  for_each_limit(draft.cluster, draft.meta().ns, "Container",
                 [&](const LimitRange&, const LimitRangeItem& item) {
                   compare(&ResourceRequirements::limits, item.default_limits);
                   compare(&ResourceRequirements::requests, item.default_requests);
                 });
  if (!rivals) return;
  list.push_back({subject_of(Kind::Namespace, {{}, draft.meta().ns}),
                  "its LimitRanges give different defaults, and the API server may use any; berth took the "
                  "first by name",
                  true});
}

void add_namespace(List& list, const PodDraft& draft) {
  const bool is_plain =
      draft.ns != nullptr && draft.ns->meta.annotations->empty() && !opts_into_override(draft.ns->meta);
  if (is_plain) return;
  const std::string subject = subject_of(Kind::Namespace, {{}, draft.meta().ns});
  if (draft.ns == nullptr) {
    list.push_back({subject,
                    "it is not in the input, so whether it exists, and what its labels and annotations ask "
                    "of pods, is unknown"});
    return;
  }
  const Labels& annotations = *draft.ns->meta.annotations;
  if (annotations.contains("scheduler.alpha.kubernetes.io/defaultTolerations") ||
      annotations.contains("scheduler.alpha.kubernetes.io/tolerationsWhitelist"))
    list.push_back({subject, "PodTolerationRestriction may add tolerations to its pods, or refuse theirs"});
  if (opts_into_override(draft.ns->meta) && !draft.settings.override_percents &&
      draft.cluster.objects().all(Kind::ClusterResourceOverride).empty())
    list.push_back({subject, "it asks for the ClusterResourceOverride, which is not in the input", true});
}

}  // namespace

Caveats caveats_of(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod) {
  PodDraft draft(cluster, settings, pod);
  apply_defaults(draft);
  Caveats caveats;
  List& list = caveats.not_judged;
  add_namespace(list, draft);
  add_rival_defaults(list, draft);
  add_named_objects(list, draft);
  add_webhooks(list, draft, Kind::MutatingWebhookConfiguration);
  add_policies(list, draft, Kind::MutatingAdmissionPolicy, Kind::MutatingAdmissionPolicyBinding);
  add_webhooks(list, draft, Kind::ValidatingWebhookConfiguration);
  add_policies(list, draft, Kind::ValidatingAdmissionPolicy, Kind::ValidatingAdmissionPolicyBinding);
  if (is_under_context_constraints(draft) || settings.override_percents ||
      draft.meta().labels->contains("deploymentconfig"))
    list.push_back({"SecurityContextConstraints", "OpenShift may refuse pods for their security context"});
  if (const std::optional<std::string> complaint = pod_security_complaint(draft, "warn"))
    caveats.warnings.push_back("would violate PodSecurity " + *complaint);
  return caveats;
}

}  // namespace berth
