#include "admission/caveats.h"

#include "admission/draft.h"
#include "admission/limit_ranger.h"
#include "admission/namespace_annotations.h"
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
bool sees(const AdmissionHook& hook, const PodRequest& sent) {
  return hook.sees_pods && hook.object_selector.matches(*sent.meta().labels) &&
         (sent.ns == nullptr || hook.namespace_selector.matches(*sent.ns->meta.labels));
}

std::span<const AdmissionHook> hooks_of(const ObjectPtr& object) {
  return static_cast<const AdmissionHooks&>(*object).hooks;
}

void add_webhooks(List& list, const PodRequest& sent, Kind kind) {
  const bool mutating = kind == Kind::MutatingWebhookConfiguration;
  for (const ObjectPtr& object : sent.cluster.objects().in_namespace(kind, {})) {
    for (const AdmissionHook& hook : hooks_of(object)) {
      // The override's own webhook is one that berth does judge.
      const bool is_override = hook.name == "clusterresourceoverrides.admission.autoscaling.openshift.io";
      if (!sees(hook, sent) || is_override) continue;
      list.push_back(
          {subject_of(kind, object->meta.key()),
           fmt::format("webhook {} may {} pods", hook.name, mutating ? "change or refuse" : "refuse"),
           mutating});
    }
  }
}

// A policy acts only through a binding, but the input may have left all bindings out.
void add_policies(List& list, const PodRequest& sent, Kind kind, Kind binding_kind) {
  const bool mutating = kind == Kind::MutatingAdmissionPolicy;
  const std::span<const ObjectPtr> bindings = sent.cluster.objects().in_namespace(binding_kind, {});
  for (const ObjectPtr& policy : sent.cluster.objects().in_namespace(kind, {})) {
    const auto acts = [&](const ObjectPtr& object) {
      return std::ranges::any_of(hooks_of(object), [&](const AdmissionHook& hook) {
        return hook.name == policy->meta.name && sees(hook, sent);
      });
    };
    if (!acts(policy) || (!bindings.empty() && std::ranges::none_of(bindings, acts))) continue;
    list.push_back({subject_of(kind, policy->meta.key()),
                    fmt::format("an admission policy that may {} pods", mutating ? "change" : "refuse"),
                    mutating});
  }
}

void add_named_objects(List& list, const PodRequest& sent) {
  const auto add = [&list](Kind kind, const ObjectKey& key) {
    list.push_back({subject_of(kind, key),
                    fmt::format("pods name it, but the input does not list {}", info(kind).plural)});
  };
  const PodSpec& spec = *sent.request.pod->spec;
  if (!has_service_account(sent).has_value())
    add(Kind::ServiceAccount, {sent.meta().ns, sent.request.source->service_account});
  if (sent.settings.is_unread(Kind::PriorityClass) && !spec.priority_class_name.empty() &&
      find_priority_class(sent.cluster, spec.priority_class_name) == nullptr)
    add(Kind::PriorityClass, {{}, spec.priority_class_name});
  if (sent.settings.is_unread(Kind::RuntimeClass) && !spec.runtime_class_name.empty() &&
      !sent.cluster.objects().find(Kind::RuntimeClass, {{}, spec.runtime_class_name}))
    add(Kind::RuntimeClass, {{}, spec.runtime_class_name});
}

// The API server takes the LimitRanges in no fixed order.
void add_rival_defaults(List& list, const PodRequest& sent) {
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
  if (is_plain) return;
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

}  // namespace

Caveats caveats_of(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod) {
  const PodRequest sent(cluster, settings, pod);
  Caveats caveats;
  List& list = caveats.not_judged;
  add_namespace(list, sent);
  add_rival_defaults(list, sent);
  add_named_objects(list, sent);
  add_webhooks(list, sent, Kind::MutatingWebhookConfiguration);
  add_policies(list, sent, Kind::MutatingAdmissionPolicy, Kind::MutatingAdmissionPolicyBinding);
  add_webhooks(list, sent, Kind::ValidatingWebhookConfiguration);
  add_policies(list, sent, Kind::ValidatingAdmissionPolicy, Kind::ValidatingAdmissionPolicyBinding);
  if (is_under_context_constraints(sent) || settings.override_percents ||
      sent.meta().labels->contains("deploymentconfig"))
    list.push_back({"SecurityContextConstraints", "OpenShift may refuse pods for their security context"});
  if (const std::optional<std::string> complaint = pod_security_warning(sent))
    caveats.warnings.push_back("would violate PodSecurity " + *complaint);
  return caveats;
}

}  // namespace berth
