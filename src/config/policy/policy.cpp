#include "config/policy/policy.h"

#include <fmt/core.h>

#include "base/text.h"
#include "config/read_settings.h"
#include "plugins/argument_fields.h"

namespace berth::config {
namespace {

using Rules = std::vector<PolicyRule>;

constexpr std::string_view kKeys =
    "kind apiVersion predicates priorities extenders hardPodAffinitySymmetricWeight alwaysCheckAllPredicates "
    "name "
    "weight argument serviceAffinity labelsPresence serviceAntiAffinity labelPreference labels label "
    "presence "
    "requestedToCapacityRatioArguments shape utilization score resources urlPrefix filterVerb prioritizeVerb "
    "preemptVerb bindVerb enableHTTPS tlsConfig insecure serverName certFile keyFile caFile certData keyData "
    "caData "
    "httpTimeout nodeCacheCapable ignorable managedResources ignoredByScheduler";

void respell_keys(Document& document) {
  const std::vector<std::string_view> keys = split(kKeys, ' ');
  for (Value::Slot& slot : document.slots()) {
    const auto known = std::ranges::find(keys, lower_case(slot.key), lower_case);
    if (known != keys.end()) slot.key = *known;
  }
}

std::vector<Symbol> read_label(Fields& f) {
  Symbol label;
  f("label", label);
  f.require(!label.empty(), "label", "required");
  return {label};
}

bool read_presence(Fields& f) {
  bool presence = false;
  f("presence", presence);
  return presence;
}

// Reads one of the forms that an argument can take, if it is there.
void read_form(Fields& argument, std::string_view form, std::string_view plugin, PolicyRule& rule,
               FunctionRef<void(Fields&)> read) {
  argument.in(form, 0, [&](Fields& f) {
    argument.require(rule.plugin.empty(), form, "an argument takes exactly one form");
    rule.plugin = plugin;
    read(f);
  });
}

void read_predicate_argument(Fields& argument, PolicyRule& rule) {
  read_form(argument, "serviceAffinity", "ServiceAffinity", rule, [&](Fields& f) {
    rule.args.of<ServiceAffinityArgs>().affinity_labels = read_names(f, "labels");
  });
  read_form(argument, "labelsPresence", "NodeLabel", rule, [&](Fields& f) {
    NodeLabelArgs& args = rule.args.of<NodeLabelArgs>();
    (read_presence(f) ? args.present : args.absent) = read_names(f, "labels");
  });
  argument.require(!rule.plugin.empty(), {}, "needs serviceAffinity or labelsPresence");
}

void read_priority_argument(Fields& argument, PolicyRule& rule) {
  read_form(argument, "serviceAntiAffinity", "ServiceAffinity", rule, [&](Fields& f) {
    rule.args.of<ServiceAffinityArgs>().anti_affinity_labels_preference = read_label(f);
  });
  read_form(argument, "labelPreference", "NodeLabel", rule, [&](Fields& f) {
    NodeLabelArgs& args = rule.args.of<NodeLabelArgs>();
    (read_presence(f) ? args.present_preference : args.absent_preference) = read_label(f);
  });
  read_form(argument, "requestedToCapacityRatioArguments", "NodeResourcesFit", rule, [&](Fields& f) {
    rule.args.of<NodeResourcesFitArgs>() = {
        .strategy = NodeResourcesFitArgs::Strategy::RequestedToCapacityRatio,
        .resources = read_weighted_resources(f),
        .shape = read_shape(f)};
  });
  argument.require(!rule.plugin.empty(), {},
                   "needs serviceAntiAffinity, labelPreference or requestedToCapacityRatioArguments");
}

std::optional<Rules> read_rules(Fields& f, std::string_view list, const ConfigContext& context) {
  const bool weighted = list == "priorities";
  Rules rules;
  f.each(list, 0, [&](Fields& item) {
    PolicyRule rule{.source = context.source(item, "name")};
    item("name", rule.name);
    item.require(!rule.name.empty(), "name", "required");
    if (weighted) {
      item("weight", rule.weight);
      item.require(
          rule.weight > 0 && rule.weight <= INT32_MAX, "weight",
          fmt::format("Priority {} should have a positive weight, of at most {}", rule.name, INT32_MAX));
    }
    item.in("argument", 0, [&](Fields& argument) {
      (weighted ? read_priority_argument : read_predicate_argument)(argument, rule);
    });
    if (std::erase_if(rules, [&](const PolicyRule& earlier) { return earlier.name == rule.name; }) > 0) {
      context.warn(item, "name", fmt::format("{} is listed twice; this one counts", rule.name));
    }
    const bool bad_argument = rule.plugin.empty() && !item.self().tree["argument"].is_null();
    if (!rule.name.empty() && !bad_argument) rules.push_back(std::move(rule));
  });
  return f.self().tree[list].is_null() ? std::nullopt : std::optional(std::move(rules));
}

void read_fields(Fields& f, Policy& policy, const ConfigContext& context) {
  constexpr std::string_view kWeight = "hardPodAffinitySymmetricWeight";
  std::string api_version;
  std::string kind;
  bool checks_all = false;
  f("apiVersion", api_version);
  f("kind", kind);
  f("alwaysCheckAllPredicates", checks_all);
  f(kWeight, policy.hard_pod_affinity_symmetric_weight);
  f.require(
      policy.hard_pod_affinity_symmetric_weight >= 0 && policy.hard_pod_affinity_symmetric_weight <= 100,
      kWeight, "must be in the range 1-100");
  policy.source = context.source(f);
  policy.weight_source = context.source(f, kWeight);
  policy.predicates = read_rules(f, "predicates", context);
  policy.priorities = read_rules(f, "priorities", context);
  policy.extenders = read_extenders(f, TimeoutUnit::Nanoseconds);
}

}  // namespace

Policy read_policy(Document document, const ConfigContext& context) {
  respell_keys(document);
  // What only a strict reading finds is what kube-scheduler let pass.
  ConfigFindings strict;
  const ConfigContext trial{context.features, context.stock, strict, context.file};
  Policy policy;
  trial.read_strictly(document.root(), [&](Fields& f) { read_fields(f, policy, trial); });

  Problems problems;
  const Field root = root_field(document.root(), problems);
  Fields f(root);
  read_fields(f, policy, context);
  for (const Error& error : strict.errors) {
    const bool fatal = std::ranges::find(problems.found, error.cause, &Error::cause) != problems.found.end();
    (fatal ? context.findings.errors : context.findings.warnings).push_back(error);
  }
  return policy;
}

}  // namespace berth::config
