#include "load/apply_changes.h"

#include "admission/limit_ranger.h"
#include "api/other_object.h"
#include "api/policy/admission_hooks.h"
#include "base/format.h"
#include "simulation/apply/apply_target.h"

namespace berth::load {
namespace {

bool mentions(std::string_view message, std::string_view words) {
  return message.find(words) != std::string_view::npos;
}

// Words of the API server's, and a kind by which it decides that.
constexpr auto kDecidedBy = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"usage per", "LimitRange"},
    {"limit to request ratio", "LimitRange"},
    {"must be less than or equal to", "LimitRange"},
    {"quota", "LimitRange"},
    {"quota", "ResourceQuota"},
    {"priority", "PriorityClass"},
    {"RuntimeClass", "RuntimeClass"},
    {"support resize", "StorageClass"},
    {"already allocated", "Service"},
    {"security context constraint", "SecurityContextConstraints"},
    {"security context constraint", "RoleBinding"},
    {"security context constraint", "ClusterRoleBinding"},
    {"security context constraint", "Role"},
    {"attempting to grant", "RoleBinding"},
    {"attempting to grant", "ClusterRoleBinding"},
});

}  // namespace

ApplyChanges::ApplyChanges(const ClusterSnapshot& snapshot, std::span<const Manifest> manifests) {
  const ObjectStore& objects = snapshot.cluster().objects();
  std::multimap<std::string, const Object*> by_kind;
  for (const Manifest& each : manifests) {
    if (each.changes_nothing) continue;
    const Object& object = *each.object;
    const bool is_new = !each.is_deletion() && !snapshot.stored(object);
    changed_[{std::string(kind_name(object)), shown_key(object)}] = is_new;
    by_kind.emplace(kind_name(object), &object);
    frees_room_ |= each.is_deletion() || (each.makes_pods() && !is_new) || object.kind == Kind::ResourceQuota;
    if (object.kind == Kind::LimitRange) {
      ResourceRequirements& defaults = old_defaults_[object.meta.ns];
      for_each_limit(snapshot.cluster(), object.meta.ns, "Container",
                     [&](const LimitRange&, const LimitRangeItem& item) {
                       fill_in(defaults.requests, item.default_requests);
                       fill_in(defaults.limits, item.default_limits);
                     });
    }
    const std::string resource = resource_name_of(object);
    changes_webhook_rules_ |= resource.ends_with(".kyverno.io") || resource.ends_with(".gatekeeper.sh");
    for (const ObjectPtr& version : {each.object, snapshot.stored(object)}) {
      if (version) note_hook(version);
    }
  }
  for (const Kind kind : {Kind::ValidatingAdmissionPolicy, Kind::MutatingAdmissionPolicy}) {
    for (const auto& [key, object] : objects.all(binding_kind(kind))) {
      const auto& binding = static_cast<const PolicyBinding&>(*object);
      const auto policy = as<AdmissionPolicy>(objects.find(kind, {{}, binding.policy}));
      if (!policy || !binding.param_ref) continue;
      const auto [first, last] = by_kind.equal_range(policy->param_kind.kind);
      const auto is_named = [&](const auto& each) {
        const ObjectPtr stored = snapshot.stored(*each.second);
        return binding.param_ref->names(shown_key(*each.second), *each.second->meta.labels) ||
               (stored && binding.param_ref->names(shown_key(*stored), *stored->meta.labels));
      };
      if (std::any_of(first, last, is_named)) policies_.insert(binding.policy);
    }
  }
  for (const Kind kind : {Kind::ResourceQuota, Kind::ClusterResourceQuota}) {
    for (const auto& [key, quota] : objects.all(kind)) quotas_.insert(key.name);
  }
}

void ApplyChanges::note_hook(const ObjectPtr& object) {
  for (const Kind kind : {Kind::ValidatingAdmissionPolicy, Kind::MutatingAdmissionPolicy}) {
    if (object->kind == kind) policies_.insert(object->meta.name);
    if (object->kind == binding_kind(kind)) policies_.insert(as<PolicyBinding>(object)->policy);
  }
  if (object->kind != Kind::ValidatingWebhookConfiguration &&
      object->kind != Kind::MutatingWebhookConfiguration)
    return;
  for (const AdmissionWebhook& each : static_cast<const WebhookConfiguration&>(*object).webhooks)
    webhooks_.insert(each.name);
}

bool ApplyChanges::changes(std::string_view kind, const ObjectKey& key) const {
  return changed_.contains({std::string(kind), key});
}

bool ApplyChanges::creates(std::string_view kind, const ObjectKey& key) const {
  const auto found = changed_.find({std::string(kind), key});
  return found != changed_.end() && found->second;
}

bool ApplyChanges::changes_definition(std::string_view group, std::string_view plural) const {
  return changes("CustomResourceDefinition", {{}, Symbol(fmt::format("{}.{}", plural, group))});
}

bool ApplyChanges::changes_any(std::string_view kind, const Symbol& ns) const {
  return std::ranges::any_of(changed_, [&](const auto& each) {
    return each.first.first == kind && (each.first.second.ns.empty() || each.first.second.ns == ns);
  });
}

bool ApplyChanges::may_cure(std::string_view message, const AdmissionRequest& request) const {
  if (mentions(message, "webhook \"") && changes_webhook_rules_) return true;
  for (const auto& [words, kind] : kDecidedBy) {
    if (mentions(message, words) && changes_any(kind, request.ns)) return true;
  }
  // It may miss something that the apply brings, or the owner that berth has made up.
  if (!mentions(message, "not found") && !mentions(message, "not exist")) return false;
  for (const Value owner : request.document->root()["metadata"]["ownerReferences"]) {
    if (mentions(message, owner["name"].text())) return true;
  }
  return std::ranges::any_of(changed_, [&](const auto& each) {
    return each.second && each.first.first != request.kind &&
           mentions(message, each.first.second.name.view());
  });
}

}  // namespace berth::load
