#include "admission/caveats.h"

#include "admission/draft.h"
#include "admission/limit_ranger.h"
#include "admission/namespace_annotations.h"
#include "admission/pod_security.h"
#include "api/admission_hooks.h"
#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

using List = std::vector<NotJudged>;

std::string subject_of(Kind kind, const ObjectKey& key) {
  return fmt::format("{}/{}", info(kind).name, key.text());
}

// As kubectl guesses it. That is right for every built-in kind.
std::string resource_of(std::string_view kind) {
  const std::string name = lower_case(kind);
  if (name == "endpoints" || name == "securitycontextconstraints") return name;
  if (name.ends_with('s')) return name + "es";
  const bool takes_ies = name.ends_with('y') && !name.ends_with("ay") && !name.ends_with("ey");
  return takes_ies ? name.substr(0, name.size() - 1) + "ies" : name + "s";
}

std::span<const AdmissionHook> hooks_of(const ObjectPtr& object) {
  return static_cast<const AdmissionHooks&>(*object).hooks;
}

class HookMatcher {
 public:
  HookMatcher(const Cluster& cluster, const ObjectRequest& request)
      : objects_(cluster.objects()), request_(request), resource_(resource_of(request.kind)) {}

  // The API server shows no webhook the objects that set admission up, and no policy the policies.
  List run() {
    const bool sets_up_admission = request_.group == "admissionregistration.k8s.io";
    const bool meets_policies = !sets_up_admission || request_.kind.ends_with("WebhookConfiguration");
    if (!sets_up_admission) add_webhooks(Kind::MutatingWebhookConfiguration);
    if (meets_policies) add_policies(Kind::MutatingAdmissionPolicy, Kind::MutatingAdmissionPolicyBinding);
    if (!sets_up_admission) add_webhooks(Kind::ValidatingWebhookConfiguration);
    if (meets_policies) add_policies(Kind::ValidatingAdmissionPolicy, Kind::ValidatingAdmissionPolicyBinding);
    return std::move(list_);
  }

 private:
  bool covers(const AdmissionRule& rule) const {
    using Operation = ObjectRequest::Operation;
    const auto has = [](const std::vector<Symbol>& names, std::string_view wanted) {
      return std::ranges::any_of(names, [&](const Symbol& name) { return name == "*" || name == wanted; });
    };
    const auto is_resource = [this](const Symbol& each) {
      std::string_view name = each.view();
      if (name.ends_with("/*")) name.remove_suffix(2);
      return name == "*" || name == resource_;
    };
    return has(rule.groups, request_.group) && std::ranges::any_of(rule.resources, is_resource) &&
           rule.scope != (request_.ns.empty() ? "Namespaced" : "Cluster") &&
           ((request_.operation != Operation::Update && has(rule.operations, "CREATE")) ||
            (request_.operation != Operation::Create && has(rule.operations, "UPDATE")));
  }

  bool selects(const Selector& selector) const {
    return selector.matches(*request_.labels) ||
           (request_.stored_labels && selector.matches(**request_.stored_labels));
  }

  // With no Namespace to match against, a hook may well match.
  bool selects_namespace(const Selector& selector) const {
    if (request_.group.empty() && request_.kind == "Namespace") return selects(selector);
    const auto* ns = objects_.find<Namespace>({{}, request_.ns});
    return ns == nullptr || selector.matches(*ns->meta.labels);
  }

  bool sees(const AdmissionHook& hook, bool is_binding = false) const {
    const bool is_covered =
        (is_binding && hook.rules.empty()) ||
        std::ranges::any_of(hook.rules, [this](const auto& rule) { return covers(rule); });
    return is_covered && !hook.only_reports && selects(hook.object_selector) &&
           selects_namespace(hook.namespace_selector);
  }

  void add_webhooks(Kind kind) {
    // berth has the rules of these two itself.
    constexpr std::array<std::string_view, 2> kJudged = {
        "clusterresourceoverrides.admission.autoscaling.openshift.io", "workloads.berth.invalid"};
    const bool mutating = kind == Kind::MutatingWebhookConfiguration;
    for (const ObjectPtr& object : objects_.in_namespace(kind, {})) {
      for (const AdmissionHook& hook : hooks_of(object)) {
        if (!sees(hook) || std::ranges::count(kJudged, hook.name.view()) > 0) continue;
        list_.push_back({subject_of(kind, object->meta.key()),
                         fmt::format("webhook {} may {} {}", hook.name,
                                     mutating ? "change or refuse" : "refuse", resource_),
                         mutating, object->meta.name});
      }
    }
  }

  // A policy acts only through a binding, but the input may have left all bindings out.
  void add_policies(Kind kind, Kind binding_kind) {
    const bool mutating = kind == Kind::MutatingAdmissionPolicy;
    const std::span<const ObjectPtr> bindings = objects_.in_namespace(binding_kind, {});
    for (const ObjectPtr& policy : objects_.in_namespace(kind, {})) {
      const auto acts = [&](const ObjectPtr& object) {
        return std::ranges::any_of(hooks_of(object), [&](const AdmissionHook& hook) {
          return hook.name == policy->meta.name && sees(hook, object != policy);
        });
      };
      if (!acts(policy) || (!bindings.empty() && std::ranges::none_of(bindings, acts))) continue;
      list_.push_back(
          {subject_of(kind, policy->meta.key()),
           fmt::format("an admission policy that may {} {}", mutating ? "change" : "refuse", resource_),
           mutating, policy->meta.name});
    }
  }

  const ObjectStore& objects_;
  const ObjectRequest& request_;
  std::string resource_;
  List list_;
};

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

ObjectRequest creation_of(const Object& object) {
  const KindInfo& kind = info(object.kind);
  return {std::string(kind.group()), std::string(kind.name), object.meta.ns, object.meta.labels,
          ObjectRequest::Operation::Create};
}

std::vector<NotJudged> hooks_that_see(const Cluster& cluster, const ObjectRequest& request) {
  return HookMatcher(cluster, request).run();
}

Caveats caveats_of(const Cluster& cluster, const AdmissionSettings& settings, const NewPod& pod) {
  const PodRequest sent(cluster, settings, pod);
  Caveats caveats;
  List& list = caveats.not_judged;
  add_namespace(list, sent);
  add_rival_defaults(list, sent);
  add_named_objects(list, sent);
  std::ranges::move(hooks_that_see(cluster, creation_of(*pod.pod)), std::back_inserter(list));
  if (is_under_context_constraints(sent) || settings.override_percents ||
      sent.meta().labels->contains("deploymentconfig"))
    list.push_back({"SecurityContextConstraints", "OpenShift may refuse pods for their security context"});
  if (const std::optional<std::string> complaint = pod_security_warning(sent))
    caveats.warnings.push_back("would violate PodSecurity " + *complaint);
  return caveats;
}

}  // namespace berth
