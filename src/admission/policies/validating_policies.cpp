// ValidatingAdmissionPolicy.
#include "admission/policies/expressions.h"
#include "admission/policies/redaction.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

// What one invocation says against the request.
struct PolicyFailure {
  std::string message;
  Symbol expression;      // that is false, if the message does not show it
  bool is_fatal = false;  // it refuses whatever the binding's actions are
};

class PolicyValidator {
 public:
  PolicyValidator(RequestVariables& variables, const Invocation& invocation)
      : request_(variables.review().request),
        policy_(*invocation.policy),
        expressions_(variables, invocation.operation, invocation.policy, invocation.params) {
    if (!invocation.error.empty()) {
      fail(fmt::format("failed to configure binding: {}", invocation.error), true);
      return;
    }
    const Conditions conditions = expressions_.test(policy_.conditions);
    if (!conditions.hold) return;
    may_be_skipped = conditions.unknown;
    if (conditions.error.empty()) {
      validate();
    } else {
      fail(conditions.error);
    }
  }

  std::vector<PolicyFailure> failures;
  // Each is what berth does not know: to tell whether the policy runs, and whether more of it fails.
  std::string may_be_skipped;
  std::string may_fail;

 private:
  void fail(std::string error, bool is_fatal = false) {
    if (!policy_.ignores_failure) failures.push_back({std::move(error), {}, is_fatal});
  }

  void validate() {
    for (const PolicyValidation& each : policy_.validations) {
      const Val result = expressions_.evaluate(each.expression);
      if (expressions_.is_out_of_budget()) {
        failures.clear();
        return fail(std::string(result.cause()));
      }
      if (result.is_unknown()) {
        may_fail = result.cause();
      } else if (result.is_error()) {
        fail(std::string(result.cause()));
      } else if (result.as_bool() != true) {
        failures.push_back(failure_of(each));
      }
    }
    for (const Symbol& each : policy_.audit_annotations) {
      if (const Val result = expressions_.evaluate(each); result.is_error())
        fail(std::string(result.cause()), true);
    }
  }

  PolicyFailure failure_of(const PolicyValidation& validation) {
    constexpr size_t kLongestMessage = 5120;
    const Val made =
        validation.message_expression.empty() ? Val() : expressions_.evaluate(validation.message_expression);
    const std::string_view text = trim(made.as_string().value_or(""));
    if (!text.empty() && text.size() <= kLongestMessage && text.find('\n') == std::string_view::npos)
      return {without_secrets(std::string(text), request_), validation.expression};
    if (const std::string_view fixed = trim(validation.message.view()); !fixed.empty())
      return {std::string(fixed), validation.expression};
    return {fmt::format("failed expression: {}", trim(validation.expression.view()))};
  }

  const AdmissionRequest& request_;
  const AdmissionPolicy& policy_;
  Expressions expressions_;
};

std::string on_one_line(std::string_view expression) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(trim(expression), '\n')) {
    if (!trim(line).starts_with("//")) lines.emplace_back(trim(line));
  }
  return join(lines, " ");
}

void act_on(Review& review, const Invocation& invocation, const PolicyFailure& failure) {
  const std::string names = fmt::format("ValidatingAdmissionPolicy '{}' with binding '{}'",
                                        invocation.policy->meta.name, invocation.binding->meta.name);
  if (!invocation.binding->denies && !failure.is_fatal) {
    if (invocation.binding->warns)
      review.verdict.warnings.push_back(fmt::format("Validation failed for {}: {}", names, failure.message));
    return;
  }
  if (review.answer.is_exact && !review.answer.has_stand_ins &&
      review.is_answered(*invocation.policy, Review::Phase::Validating))
    return;
  std::vector<std::string> explanation;
  if (!failure.expression.empty())
    explanation.push_back("this is false: " + on_one_line(failure.expression.view()));
  if (review.request.operation == AdmissionRequest::Operation::Either && review.request.made_for.empty())
    explanation.emplace_back("berth took it to be new, since the input does not tell");
  if (!review.verdict.refusal) review.refusing_policy = invocation.policy;
  review.refuse(
      Refusal::Cause::Policy,
      forbidden_message(review.request, fmt::format("{} denied request: {}", names, failure.message)),
      std::move(explanation));
}

}  // namespace

void run_validating_policies(Review& review) {
  RequestVariables variables(review, Review::Phase::Validating);
  for (const Invocation& invocation : invocations_of(review, Kind::ValidatingAdmissionPolicy)) {
    const AdmissionPolicy& policy = *invocation.policy;
    const bool denies = invocation.binding->denies;
    if (review.verdict.refusal) return;
    if (!policy.has_expressions() || invocation.lacks_parameters) {
      if (denies)
        review.doubt(policy,
                     policy.has_expressions() ? "its parameters" : "its expressions, which the input lacks");
      continue;
    }
    const PolicyValidator result(variables, invocation);
    const std::string_view unsure =
        invocation.unknown.empty() ? std::string_view(result.may_be_skipped) : invocation.unknown;
    if (unsure.empty()) {
      for (const PolicyFailure& failure : result.failures) act_on(review, invocation, failure);
    }
    if (!denies || review.verdict.refusal) continue;
    if (!unsure.empty() && (!result.failures.empty() || !result.may_fail.empty())) {
      review.doubt(policy, unsure);
    } else if (!result.may_fail.empty()) {
      review.doubt(policy, result.may_fail);
    }
  }
}

}  // namespace berth::admission
