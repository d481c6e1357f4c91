#include "api/policy/admission_hooks.h"

#include "api/decode/fields.h"

namespace berth::api {
namespace {

// Whether the field has that text.
bool field_is(Fields& f, std::string_view name, std::string_view wanted) {
  std::string text;
  f(name, text);
  return text == wanted;
}

void read_match(Fields& f, std::string_view rules, MatchResources& match) {
  f(rules, match.rules);
  f("excludeResourceRules", match.excluded);
  match.is_exact = field_is(f, "matchPolicy", "Exact");
  f("namespaceSelector", match.namespace_selector);
  f("objectSelector", match.object_selector);
}

// A snapshot must stay a valid manifest, so the names are asked for too.
void read_conditions(Fields& f, std::vector<Symbol>& conditions) {
  f.each("matchConditions", 0, [&](Fields& item) {
    Symbol name;
    item("name", name);
    item("expression", conditions.emplace_back());
  });
}

void read_mutation(Fields& f, PolicyMutation& mutation) {
  mutation.is_json_patch = field_is(f, "patchType", "JSONPatch");
  f.in(mutation.is_json_patch ? "jsonPatch" : "applyConfiguration", 0,
       [&](Fields& patch) { patch("expression", mutation.expression); });
}

}  // namespace

static void describe(Fields& f, AdmissionRule& rule) {
  f("apiGroups", rule.groups);
  f("apiVersions", rule.versions);
  f("operations", rule.operations);
  f("resources", rule.resources);
  f("resourceNames", rule.names);
  f("scope", rule.scope);
}

static void describe(Fields& f, ParamRef& ref) {
  f("name", ref.name);
  f("namespace", ref.ns);
  f("selector", ref.selector);
  ref.denies_if_missing = field_is(f, "parameterNotFoundAction", "Deny");
}

bool ParamRef::names(const ObjectKey& key, const Labels& labels) const {
  return (ns.empty() || ns == key.ns) && (selector ? selector->matches(labels) : name == key.name);
}

Kind binding_kind(Kind policy) {
  return policy == Kind::MutatingAdmissionPolicy ? Kind::MutatingAdmissionPolicyBinding
                                                 : Kind::ValidatingAdmissionPolicyBinding;
}

void describe(Fields& f, WebhookConfiguration& configuration) {
  f.each("webhooks", 0, [&](Fields& item) {
    AdmissionWebhook& webhook = configuration.webhooks.emplace_back();
    item("name", webhook.name);
    read_match(item, "rules", webhook.match);
    read_conditions(item, webhook.conditions);
    webhook.ignores_failure = field_is(item, "failurePolicy", "Ignore");
  });
}

void describe(Fields& f, AdmissionPolicy& policy) {
  f.in("spec", 0, [&](Fields& spec) {
    spec.in("matchConstraints", 0, [&](Fields& match) { read_match(match, "resourceRules", policy.match); });
    read_conditions(spec, policy.conditions);
    policy.ignores_failure = field_is(spec, "failurePolicy", "Ignore");
    policy.is_reinvoked = field_is(spec, "reinvocationPolicy", "IfNeeded");
    spec.in("paramKind", 0, [&](Fields& kind) {
      kind("apiVersion", policy.param_kind.api_version);
      kind("kind", policy.param_kind.kind);
    });
    spec.each("variables", 0, [&](Fields& item) {
      PolicyVariable& variable = policy.variables.emplace_back();
      item("name", variable.name);
      item("expression", variable.expression);
    });
    spec.each("validations", 0, [&](Fields& item) {
      PolicyValidation& validation = policy.validations.emplace_back();
      item("expression", validation.expression);
      item("message", validation.message);
      item("messageExpression", validation.message_expression);
    });
    spec.each("auditAnnotations", 0,
              [&](Fields& item) { item("valueExpression", policy.audit_annotations.emplace_back()); });
    spec.each("mutations", 0, [&](Fields& item) { read_mutation(item, policy.mutations.emplace_back()); });
  });
}

void describe(Fields& f, PolicyBinding& binding) {
  f.in("spec", 0, [&](Fields& spec) {
    std::vector<std::string> actions;
    spec("policyName", binding.policy);
    spec.in("matchResources", 0, [&](Fields& match) { read_match(match, "resourceRules", binding.match); });
    spec("paramRef", binding.param_ref);
    spec("validationActions", actions);
    binding.denies = std::ranges::count(actions, "Deny") > 0;
    binding.warns = std::ranges::count(actions, "Warn") > 0;
  });
}

}  // namespace berth::api
