#include "api/admission_hooks.h"

#include "api/fields.h"

namespace berth {
namespace {

bool lists_any(Fields& f, std::string_view name, std::initializer_list<std::string_view> wanted) {
  std::vector<std::string> values;
  f(name, values);
  return std::ranges::find_first_of(values, wanted) != values.end();
}

bool covers_new_pods(Fields& rule) {
  const bool group = lists_any(rule, "apiGroups", {"", "*"});
  const bool operation = lists_any(rule, "operations", {"CREATE", "*"});
  const bool resource = lists_any(rule, "resources", {"pods", "pods/*", "*", "*/*"});
  std::string scope;
  rule("scope", scope);
  return group && operation && resource && scope != "Cluster";
}

void read_match(Fields& f, std::string_view rules, AdmissionHook& hook) {
  std::optional<bool> covered;
  f.each(rules, 0, [&](Fields& rule) { covered = covers_new_pods(rule) || covered.value_or(false); });
  hook.sees_pods = covered.value_or(hook.sees_pods);
  f("namespaceSelector", hook.namespace_selector);
  f("objectSelector", hook.object_selector);
}

AdmissionHook read_binding(Fields& spec, Kind kind) {
  AdmissionHook hook{.sees_pods = true};
  spec("policyName", hook.name);
  spec.in("matchResources", 0, [&](Fields& match) { read_match(match, "resourceRules", hook); });
  if (kind == Kind::ValidatingAdmissionPolicyBinding && !lists_any(spec, "validationActions", {"Deny"}))
    hook.sees_pods = false;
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

}  // namespace berth
