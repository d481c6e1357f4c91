// MutatingAdmissionPolicy.
#include "admission/policies/expressions.h"
#include "admission/policies/patches.h"
#include "base/format.h"

namespace berth::admission {
namespace {

class PolicyMutator {
 public:
  PolicyMutator(Review& review, const Invocation& invocation)
      : review_(review), invocation_(invocation), policy_(*invocation.policy) {}

  // Returns whether it changed the object.
  bool run() {
    if (!policy_.has_expressions()) return doubt("its expressions, which the input lacks");
    if (invocation_.lacks_parameters) return doubt("its parameters");
    if (!invocation_.error.empty())
      return fail_with(fmt::format("failed to configure binding: {}", invocation_.error));
    RequestVariables variables(review_, Review::Phase::Mutating);
    const Conditions conditions = expressions_in(variables).test(policy_.conditions);
    if (!conditions.hold) return false;
    if (!conditions.unknown.empty()) return doubt(conditions.unknown);
    if (review_.is_answered(policy_, Review::Phase::Mutating)) return false;
    if (!conditions.error.empty()) return fail_with(conditions.error);
    if (!review_.request.document) return doubt(variables.object(invocation_.operation).cause());
    bool changed = false;
    for (const PolicyMutation& each : policy_.mutations) changed |= mutate(each);
    return changed;
  }

 private:
  Expressions expressions_in(RequestVariables& variables) const {
    return {variables, invocation_.operation, &policy_, invocation_.params};
  }

  bool doubt(std::string_view unknown) {
    review_.doubt(policy_, unknown);
    return false;
  }

  bool fail_with(std::string_view error) {
    if (policy_.ignores_failure) return false;
    if (!invocation_.unknown.empty()) return doubt(invocation_.unknown);
    review_.refuse(Refusal::Cause::Policy,
                   fmt::format("policy '{}' with binding '{}' denied request: {}", policy_.meta.name,
                               invocation_.binding->meta.name, error));
    return false;
  }

  // Each sees the object as the one before has left it.
  bool mutate(const PolicyMutation& mutation) {
    RequestVariables variables(review_, Review::Phase::Mutating);
    Expressions expressions = expressions_in(variables);
    const Val result = expressions.evaluate(mutation.expression);
    if (result.is_unknown()) return doubt(result.cause());
    if (result.is_error()) return fail_with(result.cause());
    const std::optional<Editable> patch = result.to_json();
    if (!patch) return doubt("how to write what one of its expressions gives");
    const BuiltInKind* kind = find_built_in(review_.request.api_version, review_.request.kind);
    if (!mutation.is_json_patch && kind == nullptr) return doubt("how the lists of a custom resource merge");
    const Editable before = variables.served();
    const Result<Editable> after = mutation.is_json_patch ? apply_json_patch(before, *patch)
                                                          : apply_configuration(before, *patch, kind->schema);
    if (!after) return fail_with(after.error().cause);
    if (*after == before) return false;
    if (!invocation_.unknown.empty()) return doubt(invocation_.unknown);
    review_.change_document(after->document());
    return true;
  }

  Review& review_;
  const Invocation& invocation_;
  const AdmissionPolicy& policy_;
};

}  // namespace

void run_mutating_policies(Review& review) {
  // Those that ask for it run once more, if a later one has changed the object.
  std::vector<Invocation> reinvoked;
  size_t overtaken = 0;
  for (const Invocation& each : invocations_of(review, Kind::MutatingAdmissionPolicy)) {
    if (PolicyMutator(review, each).run()) overtaken = reinvoked.size();
    if (each.policy->is_reinvoked) reinvoked.push_back(each);
  }
  bool changed = false;
  for (size_t index = 0; index < reinvoked.size() && (index < overtaken || changed); ++index)
    changed |= PolicyMutator(review, reinvoked[index]).run();
}

}  // namespace berth::admission
