// The rules of budgets, limits, quotas, priorities, roles, webhooks and definitions that look at several
// fields.
#include "admission/validation/syntax.h"
#include "admission/validation/type_rules.h"
#include "admission/validation/value_rules.h"
#include "base/format.h"
#include "base/members.h"
#include "base/text.h"

namespace berth::admission {
namespace {

constexpr std::string_view kComputeQuotas =
    "cpu memory requests.cpu requests.memory limits.cpu limits.memory";
constexpr std::string_view kCountQuotas =
    "pods resourcequotas services replicationcontrollers secrets configmaps persistentvolumeclaims "
    "services.nodeports "
    "services.loadbalancers";

bool has_domain(std::string_view name) { return name.find('/') != std::string_view::npos; }
bool is_page_size(std::string_view name) {
  return name.starts_with("hugepages-") || name.starts_with("requests.hugepages-");
}

bool is_standard_quota(std::string_view name) {
  return is_listed(name, kComputeQuotas) || is_listed(name, kCountQuotas) || is_page_size(name) ||
         is_listed(name,
                   "ephemeral-storage requests.ephemeral-storage limits.ephemeral-storage requests.storage");
}

void check_resource_key(const Place& entry, bool is_standard, std::string_view use) {
  entry.check(check_qualified_name, entry.key());
  if (!is_standard && !has_domain(entry.key()))
    entry.invalid(in_quotes(entry.key()), fmt::format("must be a standard resource {}", use));
}

void budget_rules(const Place& spec, Value /*stored*/) {
  if (spec["minAvailable"].is_set() && spec["maxUnavailable"].is_set())
    spec.invalid("{...}", "minAvailable and maxUnavailable cannot be both set");
}

// A LimitRange's item, with its defaults. That min is at most max is among the typed rules.
class LimitRules {
 public:
  explicit LimitRules(const Place& item)
      : is_container_(item["type"].text() == "Container"),
        min_(item.value()["min"]),
        max_(item.value()["max"]),
        limit_(item.value()["default"]),
        request_(item.value()["defaultRequest"]),
        ratio_(item.value()["maxLimitRequestRatio"]),
        fields_{item["min"], item["default"], item["defaultRequest"], item["maxLimitRequestRatio"]} {}

  void check(std::string_view name) const {
    const auto& [at_min, at_limit, at_request, at_ratio] = fields_;
    const std::optional<Quantity> min = quantity_in(min_[name]);
    const std::optional<Quantity> max = quantity_in(max_[name]);
    const std::optional<Quantity> ratio = quantity_in(ratio_[name]);
    std::optional<Quantity> limit = quantity_in(limit_[name]);
    std::optional<Quantity> request = quantity_in(request_[name]);
    if (is_container_ && !limit) limit = max;
    if (is_container_ && !request) request = limit ? limit : min;
    const auto order = [&](const Place& at, const std::optional<Quantity>& blamed, std::string_view low_name,
                           const std::optional<Quantity>& low, std::string_view high_name,
                           const std::optional<Quantity>& high) {
      if (low && high && blamed && *low > *high)
        at.entry(name, {}).invalid(in_quotes(blamed->text()),
                                   fmt::format("{} value {} is greater than {} value {}", low_name,
                                               low->text(), high_name, high->text()));
    };
    order(at_request, request, "min", min, "default request", request);
    order(at_request, request, "default request", request, "max", max);
    order(at_request, request, "default request", request, "default limit", limit);
    order(at_limit, min, "min", min, "default", limit);
    order(at_limit, max, "default", limit, "max", max);
    const bool is_exact =
        is_page_size(name) || (has_domain(name) && name.find("kubernetes.io/") == std::string_view::npos);
    if (is_exact && limit && request && std::is_neq(*limit <=> *request))
      at_request.entry(name, {}).invalid(
          in_quotes(request->text()),
          fmt::format("default value {} must equal to defaultRequest value {} in {}", limit->text(),
                      request->text(), name));
    if (!ratio) return;
    const Place at = at_ratio.entry(name, ratio_[name]);
    if (*ratio < Quantity::of_units(1)) at.invalid(fmt::format("ratio {} is less than 1", ratio->text()));
    if (!min || !max || min->is_zero()) return;
    const double widest = static_cast<double>(max->millis()) / static_cast<double>(min->millis());
    if (static_cast<double>(ratio->millis()) > widest * 1000)
      at.invalid(fmt::format("ratio {} is greater than max/min = {:f}", ratio->text(), widest));
  }

 private:
  bool is_container_;
  Members min_;
  Members max_;
  Members limit_;
  Members request_;
  Members ratio_;
  std::array<Place, 4> fields_;
};

void limit_rules(const Place& item, Value /*stored*/) {
  const std::string_view type = item["type"].text();
  if (!has_domain(type) && !is_listed(type, "Pod Container PersistentVolumeClaim"))
    item["type"].invalid("must be a standard limit type or fully qualified");
  if (type == "PersistentVolumeClaim" && !item["min"]["storage"].is_set() && !item["max"]["storage"].is_set())
    item["limits"].required("either minimum or maximum storage value is required, but neither was provided");
  const LimitRules rules(item);
  const bool is_compute = is_listed(type, "Pod Container");
  Set<std::string_view> seen;
  for (const std::string_view field : {"max", "min", "default", "defaultRequest", "maxLimitRequestRatio"}) {
    if (type == "Pod" && field.starts_with("default") && !item[field].empty())
      item[field].forbidden("may not be specified when `type` is 'Pod'");
    for (const Place& entry : item[field].entries()) {
      const std::string_view name = entry.key();
      check_resource_key(
          entry,
          is_compute ? is_listed(name, "cpu memory ephemeral-storage") || name.starts_with("hugepages-")
                     : name == "storage" || is_standard_quota(name),
          is_compute ? "for containers" : "type or fully qualified");
      if (seen.insert(name).second) rules.check(name);
    }
  }
}

// scopes holds each scope's name, at the place that the API server blames for it.
void check_scopes(const std::vector<Place>& scopes, Value hard) {
  Set<std::string_view> seen;
  for (const Place& scope : scopes) {
    const std::string_view name = scope.text();
    if (!seen.insert(name).second) continue;
    if (!is_listed(name,
                   "Terminating NotTerminating BestEffort NotBestEffort PriorityClass "
                   "CrossNamespacePodAffinity VolumeAttributesClass")) {
      scope.invalid("unsupported scope");
      continue;
    }
    for (const Value entry : hard) {
      const bool applies =
          name == "VolumeAttributesClass"
              ? is_listed(entry.key(), "persistentvolumeclaims requests.storage")
              : entry.key() == "pods" || (name != "BestEffort" && is_listed(entry.key(), kComputeQuotas));
      if (is_standard_quota(entry.key()) && !applies) scope.invalid("unsupported scope applied to resource");
    }
    const std::string opposite =
        name.starts_with("Not") ? std::string(name.substr(3)) : fmt::format("Not{}", name);
    if (seen.contains(std::string_view(opposite))) scope.invalid("conflicting scopes");
  }
}

void quota_rules(const Place& spec, Value /*stored*/) {
  for (const Place& entry : spec["hard"].entries()) {
    const std::string_view name = entry.key();
    check_resource_key(entry, is_standard_quota(name), "for quota");
    const bool is_count =
        is_listed(name, kCountQuotas) || (has_domain(name) && !name.starts_with("requests.") &&
                                          name.find("kubernetes.io/") == std::string_view::npos);
    if (is_count && quantity_in(entry.value()).value_or(Quantity()).millis() % 1000 != 0)
      entry.invalid("must be an integer");
  }
  std::vector<Place> scopes;
  for (const Value scope : spec.value()["scopes"]) scopes.push_back(spec.field("scopes", scope));
  check_scopes(scopes, spec.value()["hard"]);
  scopes.clear();
  const Place expressions = spec["scopeSelector"]["matchExpressions"];
  for (const Value each : expressions.value()) {
    const Place expression = expressions.holding(each);
    const Place op = expression["operator"];
    const Place values = expression["values"];
    scopes.push_back(expression["scopeName"]);
    if (is_listed(scopes.back().text(),
                  "Terminating NotTerminating BestEffort NotBestEffort CrossNamespacePodAffinity") &&
        op.text() != "Exists")
      op.invalid(
          "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, "
          "ResourceQuotaScopeNotTerminating, "
          "ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or "
          "ResourceQuotaScopeCrossNamespacePodAffinity");
    if (is_listed(op.text(), "In NotIn")) {
      if (values.empty())
        values.required("must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
    } else if (!is_listed(op.text(), "Exists DoesNotExist")) {
      op.invalid("not a valid selector operator");
    } else if (!values.empty()) {
      values.invalid("must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector");
    }
  }
  check_scopes(scopes, spec.value()["hard"]);
}

void priority_rules(const Place& priority, Value /*stored*/) {
  const Place name = priority["metadata"]["name"];
  if (is_listed(name.text(), "system-cluster-critical system-node-critical")) return;
  if (name.text().starts_with("system-"))
    name.forbidden("priority class names with 'system-' prefix are reserved for system use only");
  if (priority["value"].number() > 1000000000)
    priority["value"].forbidden("maximum allowed value of a user defined priority is 1000000000");
}

void role_rules(const Place& role, Value /*stored*/) {
  const bool is_namespaced = role["kind"].text() == "Role";
  for (const Place& rule : role["rules"].items()) {
    if (const Place urls = rule["nonResourceURLs"]; !urls.empty()) {
      if (is_namespaced) urls.invalid("namespaced rules cannot apply to non-resource URLs");
      if (!rule["apiGroups"].empty() || !rule["resources"].empty() || !rule["resourceNames"].empty())
        urls.invalid("rules cannot apply to both regular resources and non-resource URLs");
      continue;
    }
    if (rule["apiGroups"].empty())
      rule["apiGroups"].required("resource rules must supply at least one api group");
    if (rule["resources"].empty())
      rule["resources"].required("resource rules must supply at least one resource");
  }
}

void binding_rules(const Place& binding, Value /*stored*/) {
  const bool is_namespaced = binding["kind"].text() == "RoleBinding";
  if (!is_namespaced && binding["roleRef"].is_set()) expect_one_of(binding["roleRef"]["kind"], "ClusterRole");
  for (const Place& subject : binding["subjects"].items()) {
    const Place group = subject["apiGroup"];
    if (subject["kind"].text() != "ServiceAccount") {
      if (!group.empty()) expect_one_of(group, "rbac.authorization.k8s.io");
      continue;
    }
    if (!subject["name"].empty()) expect_dns_subdomain(subject["name"]);
    if (!group.empty()) group.unsupported(std::array{std::string_view()});
    if (!is_namespaced && subject["namespace"].empty()) subject["namespace"].required();
  }
}

void webhook_client_rules(const Place& client, Value /*stored*/) {
  if (count_alternatives(client, "url service", {}) != 1)
    client.required("exactly one of url or service is required");
  // A URL may hold a password.
  if (const Place url = client["url"]; url.is_set() && !lower_case(url.text()).starts_with("https://"))
    url.invalid(R"("...")", "'https' is the only allowed URL scheme");
  if (const Place name = client.parent()["name"]; !name.empty() && std::ranges::count(name.text(), '.') < 2)
    name.invalid("should be a domain with at least three segments separated by dots");
}

void definition_rules(const Place& definition, Value /*stored*/) {
  const Place spec = definition["spec"];
  const Place name = definition["metadata"]["name"];
  if (name.text() != fmt::format("{}.{}", spec["names"]["plural"].text(), spec["group"].text()))
    name.invalid(R"(must be spec.names.plural+"."+spec.group)");
  if (std::ranges::count(spec["group"].text(), '.') == 0)
    spec["group"].invalid("should be a domain with at least one dot");
  if (std::ranges::count_if(spec["versions"].items(),
                            [](const Place& each) { return each["storage"].is_true(); }) != 1)
    spec["versions"].invalid("[...]", "must have exactly one version marked as storage version");
}

}  // namespace

std::span<const TypeRule> policy_rules() {
  static constexpr auto kRules = std::to_array<TypeRule>({
      {"admissionregistration.v1.WebhookClientConfig", webhook_client_rules},
      {"apiextensions.v1.CustomResourceDefinition", definition_rules},
      {"core.v1.LimitRangeItem", limit_rules},
      {"core.v1.ResourceQuotaSpec", quota_rules},
      {"policy.v1.PodDisruptionBudgetSpec", budget_rules},
      {"rbac.v1.ClusterRole", role_rules},
      {"rbac.v1.ClusterRoleBinding", binding_rules},
      {"rbac.v1.Role", role_rules},
      {"rbac.v1.RoleBinding", binding_rules},
      {"scheduling.v1.PriorityClass", priority_rules},
  });
  return kRules;
}

}  // namespace berth::admission
