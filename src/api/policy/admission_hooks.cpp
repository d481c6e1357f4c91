#include "api/policy/admission_hooks.h"

#include "api/decode/fields.h"

namespace berth::api {
namespace {

void read_match(Fields& f, std::string_view rules, AdmissionHook& hook) {
  f.each(rules, 0, [&](Fields& item) {
    AdmissionRule& rule = hook.rules.emplace_back();
    item("apiGroups", rule.groups);
    item("operations", rule.operations);
    item("resources", rule.resources);
    item("scope", rule.scope);
  });
  f("namespaceSelector", hook.namespace_selector);
  f("objectSelector", hook.object_selector);
}

AdmissionHook read_binding(Fields& spec, Kind kind) {
  AdmissionHook hook;
  spec("policyName", hook.name);
  spec.in("matchResources", 0, [&](Fields& match) { read_match(match, "resourceRules", hook); });
  if (kind != Kind::ValidatingAdmissionPolicyBinding) return hook;
  std::vector<std::string> actions;
  spec("validationActions", actions);
  hook.only_reports = std::ranges::count(actions, "Deny") == 0;
  return hook;
}

}  // namespace

void describe(Fields& f, AdmissionHooks& object) {
  const std::string_view kind = info(object.kind).name;
  if (kind.ends_with("Binding")) {
    f.in("spec", 0, [&](Fields& spec) { object.hooks.push_back(read_binding(spec, object.kind)); });
  } else if (kind.ends_with("Policy")) {
    AdmissionHook& hook = object.hooks.emplace_back(AdmissionHook{.name = object.meta.name});
    f.in("spec", 0, [&](Fields& spec) {
      spec.in("matchConstraints", 0, [&](Fields& match) { read_match(match, "resourceRules", hook); });
    });
  } else {
    f.each("webhooks", 0, [&](Fields& webhook) {
      AdmissionHook& hook = object.hooks.emplace_back();
      webhook("name", hook.name);
      read_match(webhook, "rules", hook);
    });
  }
}

}  // namespace berth::api
