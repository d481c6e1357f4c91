#include "admission/policies/matching.h"

#include "admission/policies/parameters.h"
#include "api/schema/schema.h"
#include "base/format.h"

namespace berth::admission {
namespace {

using Operation = AdmissionRequest::Operation;

bool takes_in(const std::vector<Symbol>& names, std::string_view wanted) {
  return std::ranges::any_of(names, [&](const Symbol& name) { return name == "*" || name == wanted; });
}

bool covers_resource(const AdmissionRule& rule, const AdmissionRequest& request, Operation operation) {
  const auto is_resource = [&](const Symbol& each) {
    std::string_view name = each.view();
    if (name.ends_with("/*")) name.remove_suffix(2);
    return name == "*" || name == request.plural;
  };
  return std::ranges::any_of(rule.resources, is_resource) && takes_in(rule.groups, request.group()) &&
         rule.scope != (request.ns.empty() ? "Namespaced" : "Cluster") &&
         takes_in(rule.operations, operation == Operation::Create ? "CREATE" : "UPDATE") &&
         (rule.names.empty() || std::ranges::count(rule.names, request.name) > 0);
}

// A rule for another version gets the object converted, if the server has that version.
Match match_rules(const std::vector<AdmissionRule>& rules, bool is_exact, const AdmissionRequest& request,
                  Operation operation) {
  Match best;
  for (const AdmissionRule& rule : rules) {
    if (!covers_resource(rule, request, operation)) continue;
    if (rule.versions.empty() || takes_in(rule.versions, request.version())) return {true};
    const auto may_be_served = [&](const Symbol& version) {
      return find_built_in(request.api_version, request.kind) == nullptr ||
             find_built_in(fmt::format("{}/{}", request.group(), version), request.kind) != nullptr;
    };
    if (!is_exact && std::ranges::any_of(rule.versions, may_be_served))
      best = {true, "the object in the version that the rule names"};
  }
  return best;
}

bool selects_object(const Selector& selector, const AdmissionRequest& request) {
  return selector.matches(*request.labels) ||
         (request.stored_labels && selector.matches(**request.stored_labels));
}

Match match_namespace(const Cluster& cluster, const Selector& selector, const AdmissionRequest& request) {
  if (selector.empty()) return {true};
  if (request.api_version == "v1" && request.kind == "Namespace") return {selector.matches(*request.labels)};
  if (request.ns.empty()) return {true};
  if (const auto* ns = cluster.objects().find<Namespace>({{}, request.ns}))
    return {selector.matches(*ns->meta.labels)};
  const Labels name = implicit_namespace_labels(request.ns);
  Match match{true};
  for (const Requirement& each : selector.requirements) {
    if (!name.contains(each.key)) {
      match.unknown = "the labels of the namespace";
    } else if (!each.accepts(name.find(each.key))) {
      return {};
    }
  }
  return match;
}

void add_invocations(std::vector<Invocation>& all, const Review& review, Invocation invocation) {
  const AdmissionPolicy& policy = *invocation.policy;
  const Match of_policy = match_of(review.cluster, policy.match, review.request, invocation.operation);
  if (!of_policy.is_possible) return;
  const Match of_binding =
      match_of(review.cluster, invocation.binding->match, review.request, invocation.operation, true);
  if (!of_binding.is_possible) return;
  for (const std::string_view unknown : {of_policy.unknown, of_binding.unknown}) {
    if (invocation.unknown.empty()) invocation.unknown = unknown;
  }
  const Parameters parameters = parameters_for(review, policy, *invocation.binding);
  for (const Value each : parameters.found) all.emplace_back(invocation).params = each;
  if (!parameters.error.empty()) all.emplace_back(invocation).error = parameters.error;
  if (!parameters.is_complete) all.emplace_back(invocation).lacks_parameters = true;
}

}  // namespace

Match match_of(const Cluster& cluster, const MatchResources& match, const AdmissionRequest& request,
               Operation operation, bool is_binding) {
  Match covered = is_binding && match.rules.empty()
                      ? Match{true}
                      : match_rules(match.rules, match.is_exact, request, operation);
  if (!covered.is_possible || !selects_object(match.object_selector, request)) return {};
  const Match excluded = match_rules(match.excluded, match.is_exact, request, operation);
  const Match in_namespace = match_namespace(cluster, match.namespace_selector, request);
  if (!in_namespace.is_possible || (excluded.is_possible && excluded.unknown.empty())) return {};
  for (const std::string_view unknown : {excluded.unknown, in_namespace.unknown}) {
    if (!unknown.empty()) covered.unknown = unknown;
  }
  return covered;
}

std::span<const Operation> operations_of(const AdmissionRequest& request) {
  static constexpr std::array kBoth = {Operation::Create, Operation::Update};
  if (request.operation == Operation::Either) return kBoth;
  return std::span(kBoth).subspan(static_cast<size_t>(request.operation), 1);
}

std::vector<Invocation> invocations_of(const Review& review, Kind kind) {
  static const PolicyBinding unseen = [] {
    PolicyBinding binding;
    binding.denies = true;
    return binding;
  }();
  const ObjectStore& objects = review.cluster.objects();
  std::vector<Invocation> all;
  const AdmissionRequest& request = review.request;
  // No policy sees the policies.
  if (objects.all(kind).empty() ||
      (request.group() == info(kind).group() && !request.kind.ends_with("WebhookConfiguration")))
    return all;
  Set<Symbol> bound;
  const auto add = [&](const ObjectPtr& policy, const PolicyBinding& binding, std::string_view unknown) {
    for (const Operation operation : operations_of(request)) {
      const bool is_guess = request.operation == Operation::Either && operation == Operation::Update;
      add_invocations(
          all, review,
          {.policy = static_cast<const AdmissionPolicy*>(policy.get()),
           .binding = &binding,
           .operation = operation,
           .unknown = is_guess && unknown.empty() ? "whether the object exists already" : unknown});
    }
  };
  for (const ObjectPtr& object : objects.in_namespace(binding_kind(kind), {})) {
    const auto& binding = static_cast<const PolicyBinding&>(*object);
    bound.insert(binding.policy);
    if (const ObjectPtr policy = objects.find(kind, {{}, binding.policy})) add(policy, binding, {});
  }
  for (const ObjectPtr& policy : objects.in_namespace(kind, {})) {
    if (review.cluster.unknown().is_lacking(binding_kind(kind)) && !bound.contains(policy->meta.name))
      add(policy, unseen, "its bindings");
  }
  std::ranges::stable_sort(all, {}, [](const Invocation& each) { return each.policy->meta.name.view(); });
  return all;
}

}  // namespace berth::admission
