#include "admission/external_admission.h"

#include "api/other_object.h"
#include "api/policy/admission_hooks.h"
#include "base/format.h"
#include "base/text.h"
#include "cluster/cluster.h"

namespace berth::admission {
namespace {

std::span<const AdmissionHook> hooks_of(const ObjectPtr& object) {
  return static_cast<const AdmissionHooks&>(*object).hooks;
}

class HookMatcher {
 public:
  HookMatcher(const Cluster& cluster, const AdmissionRequest& request)
      : objects_(cluster.objects()), request_(request), resource_(guessed_plural(request.kind)) {}

  // The API server shows no webhook the objects that set admission up, and no policy the policies.
  std::vector<NotJudged> run() {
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
    using Operation = AdmissionRequest::Operation;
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
  const AdmissionRequest& request_;
  std::string resource_;
  std::vector<NotJudged> list_;
};

class UnjudgedHooks : public ExternalAdmission {
 public:
  std::vector<NotJudged> review(const Cluster& cluster, const AdmissionRequest& request) const override {
    return HookMatcher(cluster, request).run();
  }
};

}  // namespace

std::shared_ptr<const ExternalAdmission> unjudged_hooks() { return std::make_shared<UnjudgedHooks>(); }

}  // namespace berth::admission
