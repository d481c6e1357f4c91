#include "admission/policies/expressions.h"

#include "admission/faults.h"
#include "admission/pod_document.h"
#include "admission/policies/created_form.h"
#include "admission/policies/policy_environment.h"
#include "admission/policies/redaction.h"
#include "admission/policies/served_form.h"
#include "api/schema/schema.h"
#include "base/cache.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

using RequestOperation = AdmissionRequest::Operation;

// Each text is compiled once.
std::shared_ptr<const Result<Program>> policy_program(const Symbol& expression) {
  constexpr size_t kMostPrograms = 16384;
  thread_local Cache<Symbol, Result<Program>> programs(kMostPrograms);
  return programs.get(expression, [&] { return Program::compile(expression.view(), kPolicyEnvironment); });
}

}  // namespace

Editable RequestVariables::served() const {
  const AdmissionRequest& request = review_.request;
  Editable object(request.document->root());
  if (!request.ns.empty()) object.at("metadata").set("namespace", request.ns);
  return served_form(std::move(object), request.api_version, request.kind, root_of(request.definition));
}

Val RequestVariables::object(RequestOperation operation) {
  if (!review_.request.document) return Val::unknown("the whole object, which it has only for those of -f");
  const bool is_created = operation == RequestOperation::Create && phase_ == Review::Phase::Validating;
  DocumentPtr& document = objects_[static_cast<size_t>(operation)];
  if (!document) document = (is_created ? created_form(served()) : served()).document();
  return Val::of_tree(document->root());
}

Val RequestVariables::old_object(RequestOperation operation) {
  const AdmissionRequest& request = review_.request;
  if (operation == RequestOperation::Create) return {};
  if (!request.stored) return Val::unknown("the stored object whole");
  if (!old_object_) {
    old_object_ = served_form(Editable(request.stored->root()), request.api_version, request.kind,
                              root_of(request.definition))
                      .document();
  }
  return Val::of_tree(old_object_->root());
}

Val RequestVariables::request(RequestOperation operation) {
  std::optional<Val>& made = requests_[static_cast<size_t>(operation)];
  if (made) return *made;
  const AdmissionRequest& request = review_.request;
  const bool creates = operation == RequestOperation::Create;
  const Editable kind =
      Editable::map({{"group", request.group()}, {"version", request.version()}, {"kind", request.kind}});
  const Editable resource = Editable::map(
      {{"group", request.group()}, {"version", request.version()}, {"resource", request.plural}});
  Editable known =
      Editable::map({{"uid", ""},
                     {"kind", kind},
                     {"requestKind", kind},
                     {"resource", resource},
                     {"requestResource", resource},
                     {"operation", creates ? "CREATE" : "UPDATE"},
                     {"dryRun", false},
                     {"options", Editable::map({{"apiVersion", "meta.k8s.io/v1"},
                                                {"kind", creates ? "CreateOptions" : "UpdateOptions"}})}});
  // A name is made up between the two phases.
  object(operation);
  const DocumentPtr& whole = objects_[static_cast<size_t>(operation)];
  const std::string_view name = whole ? whole->root()["metadata"]["name"].text() : request.name.view();
  if (!name.empty()) known.set("name", name);
  if (!request.ns.empty() || request.kind == "Namespace")
    known.set("namespace", request.ns.empty() ? name : request.ns.view());

  std::vector<std::pair<std::string, Val>> members = {
      {"userInfo", Val::unknown(std::string(kCallersIdentity))}};
  for (const Value each : parts_.emplace_back(known.document())->root())
    members.emplace_back(each.key(), Val::of_tree(each));
  return *(made = Val::of_map(std::move(members)));
}

Val RequestVariables::namespace_object() {
  if (review_.request.ns.empty()) return {};
  const auto* ns = review_.cluster.objects().find<Namespace>({{}, review_.request.ns});
  if (ns == nullptr) return Val::unknown("the namespace");
  if (!namespace_) {
    const Editable metadata = Editable::map({{"name", ns->meta.name},
                                             {"labels", labels_document(*ns->meta.labels)},
                                             {"annotations", labels_document(*ns->meta.annotations)}});
    namespace_ =
        created_form(served_form(Editable::map({{"metadata", metadata}}), "v1", "Namespace")).document();
  }
  return Val::of_tree(namespace_->root());
}

class Expressions::Variables : public LazyMap {
 public:
  explicit Variables(Expressions& expressions) : expressions_(expressions) {}
  std::optional<Val> find(std::string_view key) const override { return expressions_.variable(key); }

 private:
  Expressions& expressions_;
};

std::optional<Val> Expressions::variable(std::string_view name) {
  constexpr int kDeepest = 32;
  const std::vector<PolicyVariable>& variables = policy_->variables;
  const auto index = static_cast<size_t>(
      std::ranges::find_if(variables, [name](const PolicyVariable& each) { return each.name == name; }) -
      variables.begin());
  if (index >= std::min(variables.size(), visible_)) return std::nullopt;
  values_.resize(variables.size());
  if (values_[index]) return values_[index];
  if (depth_ == kDeepest) return Val::unknown("how to evaluate variables that nest so deep");
  const size_t outer = std::exchange(visible_, index);
  ++depth_;
  Val value = run(variables[index].expression);
  --depth_;
  visible_ = outer;
  if (value.is_error())
    value = Val::error(
        fmt::format("composited variable {} fails to evaluate: {}", in_quotes(name), value.cause()));
  return values_[index] = std::move(value);
}

Val Expressions::run(const Symbol& expression) {
  // The server has compiled what it stores, so the fault is berth's.
  const Result<Program>* compiled = programs_.emplace_back(policy_program(expression)).get();
  if (!*compiled) return Val::unknown("how to read one of its expressions: " + compiled->error().cause);
  const Program& program = **compiled;
  const Review& review = request_.review();
  std::array<Val, kPolicyVariables.size()> given;
  const auto give = [&](PolicyVariableName name, auto make) {
    if (program.reads(static_cast<size_t>(name))) given[static_cast<size_t>(name)] = make();
  };
  using enum PolicyVariableName;
  give(Object, [&] { return request_.object(operation_); });
  give(OldObject, [&] { return request_.old_object(operation_); });
  give(Request, [&] { return request_.request(operation_); });
  give(Params, [&] { return Val::of_tree(params_); });
  give(Authorizer, [] { return Val::unknown(std::string(kCallersIdentity)); });
  give(Variables, [&] {
    return policy_ != nullptr ? Val::of_lazy_map(std::make_shared<Expressions::Variables>(*this)) : Val();
  });
  give(NamespaceObject, [&] {
    if (is_testing_) return Val();
    if (!review.settings.has_namespace_annotations && reads_namespace_annotations(program))
      return Val::unknown("the namespace's annotations, which this snapshot does not keep");
    return request_.namespace_object();
  });
  Evaluation evaluation = program.evaluate(given);
  budget_ -= evaluation.cost;
  constexpr uint64_t kStepsToStart = 50;
  review.cluster.work().spend_on_policies(kStepsToStart + 2 * static_cast<uint64_t>(evaluation.cost));
  return std::move(evaluation.result);
}

Val Expressions::evaluate(const Symbol& expression) {
  Val result = run(expression);
  if (is_out_of_budget()) return Val::error(std::string(kOutOfBudget));
  if (!result.is_error()) return result;
  const AdmissionRequest& request = request_.review().request;
  if (!request.definition && request.group().find('.') != std::string_view::npos &&
      find_built_in(request.api_version, request.kind) == nullptr)
    return Val::unknown("the defaults of the custom resource, without which an expression fails");
  return Val::error(fmt::format("expression '{}' resulted in error: {}", expression,
                                without_secrets(std::string(result.cause()), request)));
}

Conditions Expressions::test(std::span<const Symbol> conditions) {
  Expressions testing(request_, operation_, policy_, params_);
  testing.is_testing_ = true;
  testing.budget_ = kConditionsBudget;
  Conditions result{.hold = true};
  std::vector<std::string> errors;
  for (const Symbol& condition : conditions) {
    const Val value = testing.evaluate(condition);
    if (testing.is_out_of_budget()) return {.hold = true, .error = std::string(kOutOfBudget)};
    if (value.as_bool() == false) return {};
    if (value.is_unknown()) result.unknown = value.cause();
    if (value.is_error()) errors.emplace_back(value.cause());
  }
  result.error = errors.size() > 1 ? "[" + join(errors, ", ") + "]" : join(errors, "");
  return result;
}

}  // namespace berth::admission
