// The expressions of admission policies, webhooks and device selectors must compile. Their types are not
// checked.
#include "admission/validation/type_rules.h"
#include "base/text.h"
#include "cel/program.h"

namespace berth::admission {
namespace {

// What an expression at some place may name.
struct ExpressionScope {
  bool has_params = false;
  bool has_authorizer = true;
  bool has_mutations = false;
  std::optional<std::span<const std::string_view>> variables;
};

// The API server trims some expressions before it compiles them, and others not.
void expect_compiles(const Place& place, std::string_view text, const ExpressionScope& scope) {
  std::vector<std::string_view> names = {"object", "oldObject", "request", "namespaceObject"};
  if (scope.has_params) names.emplace_back("params");
  if (scope.has_authorizer) names.emplace_back("authorizer");
  if (scope.variables) names.emplace_back("variables");
  const Result<Program> program = Program::compile(
      text, {.variables = names, .has_mutations = scope.has_mutations, .composited = scope.variables});
  if (!program) place.invalid(in_quotes(text), "compilation failed: " + program.error().cause);
}

void expect_expression(const Place& place, std::string_view text, const ExpressionScope& scope,
                       std::string_view if_blank) {
  if (trim(text).empty()) return place.required(if_blank);
  expect_compiles(place, text, scope);
}

void expect_match_conditions(const Place& owner, Value /*stored*/) {
  for (const Place& condition : owner["matchConditions"].items()) {
    const Place expression = condition["expression"];
    expect_expression(expression, trim(expression.text()), {.has_params = owner["paramKind"].is_set()}, {});
  }
}

void admission_policy_rules(const Place& spec, Value stored) {
  constexpr std::string_view kUnspecified = "expression is not specified";
  expect_match_conditions(spec, stored);
  std::vector<std::string_view> declared;
  ExpressionScope scope{.has_params = spec["paramKind"].is_set()};
  // Each variable sees those before it.
  for (const Place& variable : spec["variables"].items()) {
    scope.variables = declared;
    expect_expression(variable["expression"], variable["expression"].text(), scope, kUnspecified);
    declared.push_back(variable["name"].text());
  }
  if (!declared.empty() || !spec["mutations"].empty()) scope.variables = declared;
  for (const Place& validation : spec["validations"].items()) {
    expect_expression(validation["expression"], validation["expression"].text(), scope, kUnspecified);
    if (const Place message = validation["messageExpression"]; !trim(message.text()).empty())
      expect_compiles(message, message.text(), {scope.has_params, false, false, scope.variables});
  }
  for (const Place& annotation : spec["auditAnnotations"].items()) {
    const Place value = annotation["valueExpression"];
    expect_expression(value, value.text(), scope, "valueExpression is not specified");
  }
  scope.has_mutations = true;
  for (const Place& mutation : spec["mutations"].items()) {
    for (const Place& form : {mutation["applyConfiguration"], mutation["jsonPatch"]}) {
      if (form.is_set()) expect_expression(form["expression"], trim(form["expression"].text()), scope, {});
    }
  }
}

void device_selector_rules(const Place& selector, Value /*stored*/) {
  static constexpr std::array<std::string_view, 1> kDeviceVariables = {"device"};
  const Place expression = selector["expression"];
  if (const Result<Program> program = Program::compile(expression.text(), {kDeviceVariables, true}); !program)
    expression.invalid(in_quotes(expression.text()), "compilation failed: " + program.error().cause);
}

}  // namespace

std::span<const TypeRule> expression_rules() {
  static constexpr auto kRules = std::to_array<TypeRule>({
      {"admissionregistration.v1.MutatingWebhook", expect_match_conditions},
      {"admissionregistration.v1.ValidatingAdmissionPolicySpec", admission_policy_rules},
      {"admissionregistration.v1.ValidatingWebhook", expect_match_conditions},
      {"admissionregistration.v1alpha1.MutatingAdmissionPolicySpec", admission_policy_rules},
      {"admissionregistration.v1beta1.MutatingAdmissionPolicySpec", admission_policy_rules},
      {"resource.v1.CELDeviceSelector", device_selector_rules},
  });
  return kRules;
}

}  // namespace berth::admission
