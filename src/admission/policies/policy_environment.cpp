#include "admission/policies/policy_environment.h"

namespace berth::admission {

bool reads_namespace_annotations(const Program& program) {
  return program.may_read(static_cast<size_t>(PolicyVariableName::NamespaceObject), "metadata",
                          "annotations");
}

bool reads_namespace_annotations(const AdmissionPolicy& policy) {
  std::vector<Symbol> expressions = policy.audit_annotations;
  for (const PolicyVariable& each : policy.variables) expressions.push_back(each.expression);
  for (const PolicyMutation& each : policy.mutations) expressions.push_back(each.expression);
  for (const PolicyValidation& each : policy.validations)
    expressions.insert(expressions.end(), {each.expression, each.message_expression});
  return std::ranges::any_of(expressions, [](const Symbol& expression) {
    const Result<Program> program = Program::compile(expression.view(), kPolicyEnvironment);
    return program && reads_namespace_annotations(*program);
  });
}

}  // namespace berth::admission
