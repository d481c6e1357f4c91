#include "config/policy/policy_plan.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "config/merge_plugins.h"
#include "config/policy/policy_names.h"

namespace berth::config {
namespace {

using Rules = std::vector<PolicyRule>;
using Uses = std::vector<PluginUse>;

constexpr const char* kAlways = "always on under a Policy";

constexpr std::string_view kRunsFirst = "NodeConditions";

// berth never overcommits a node, and each of the others holds a required rule that is newer than the Policy.
constexpr std::array<std::string_view, 6> kEnforced = {"NodeResourcesFit",  "VolumeRestrictions",
                                                       "NodeVolumeLimits",  "VolumeBinding",
                                                       "PodTopologySpread", "DynamicResources"};

// What a Policy may leave out, at a price.
struct Omission {
  std::string_view plugin;
  std::string_view effect;
};
constexpr auto kOmissions = std::to_array<Omission>({
    {"NodeResourcesFit", "the Policy lacks PodFitsResources, but berth never overcommits a node"},
    {"TaintToleration", "the Policy lacks PodToleratesNodeTaints, so taints keep no pod out"},
    {"NodeAffinity", "the Policy lacks MatchNodeSelector, so nodeSelector and node affinity are ignored"},
    {"NodePorts", "the Policy lacks PodFitsHostPorts, so host ports may clash"},
    {"InterPodAffinity", "the Policy lacks MatchInterPodAffinity, so required pod affinity is ignored"},
    {"VolumeZone", "the Policy lacks NoVolumeZoneConflict, so volumes' zone labels are ignored"},
});

Rules default_rules(std::span<const PolicyName> names, const Source& source) {
  Rules rules;
  for (const PolicyName& each : names) {
    if (each.default_weight > 0) rules.push_back({std::string(each.name), each.default_weight, source});
  }
  return rules;
}

class Planner {
 public:
  Planner(const Policy& policy, const ConfigFlags& flags, const ConfigContext& context)
      : policy_(policy), flags_(flags), context_(context) {}

  ProfilePlan plan() const {
    ProfilePlan defaults = merge_plugins({}, {}, context_);
    ProfilePlan plan{.is_policy = true,
                     .filters = filters(),
                     .scorers = resolve(rules(policy_.priorities, policy_priorities(), "priorities"),
                                        policy_priorities(), "Priority"),
                     .others = std::move(defaults.others)};
    for (const PluginUse& use : defaults.scorers) {
      if (!use.plugin->stock) plan.scorers.push_back(use);
    }
    for (const PluginUse& use : defaults.filters) {
      if (use.plugin->filters_with) plan.filters.push_back(use);
    }
    for (Uses* uses : {&plan.filters, &plan.scorers}) {
      for (PluginUse& use : *uses) complete(use);
    }
    drop_density_if_packing(plan);
    return plan;
  }

 private:
  // 1.9 took an absent list as empty, and later releases as the defaults, which is the safer reading.
  Rules rules(const std::optional<Rules>& given, std::span<const PolicyName> names,
              std::string_view list) const {
    if (given) return *given;
    context_.findings.warn(
        fmt::format(R"(the Policy has no "{}", so DefaultProvider's apply; write [] for none)", list),
        policy_.source);
    return default_rules(names, {"DefaultProvider"});
  }

  Uses resolve(const Rules& rules, std::span<const PolicyName> names, std::string_view noun) const {
    Uses uses;
    for (const PolicyRule& rule : rules) {
      const auto known = std::ranges::find(names, rule.name, &PolicyName::name);
      PluginUse use{nullptr, rule.name, rule.weight, rule.source.text(), rule.args};
      if (rule.plugin.empty() && known == names.end()) {
        context_.findings.refuse(
            fmt::format("{} type not found for {}{}", noun, rule.name, hint(rule.name, names)), rule.source);
        continue;
      }
      if (rule.plugin.empty() && known->set_args != nullptr) known->set_args(use.args);
      for (const std::string_view plugin : split(rule.plugin.empty() ? known->plugins : rule.plugin, ' ')) {
        use.plugin = find_plugin(plugin);
        context_.check_gate(*use.plugin, rule.name, rule.source);
        uses.push_back(use);
      }
    }
    return uses;
  }

  static std::string hint(std::string_view name, std::span<const PolicyName> names) {
    if (name == "CheckNodeLabelPresence" || name == "CheckServiceAffinity") return "; it needs an argument";
    std::vector<std::string_view> candidates;
    for (const PolicyName& each : names) candidates.push_back(each.name);
    return did_you_mean(name, candidates);
  }

  // One predicate is mandatory. The gate has taints stand in for conditions.
  Rules with_mandatory(Rules rules) const {
    const bool by_taints = context_.features.has(Feature::TaintNodesByCondition);
    if (by_taints)
      std::erase_if(rules, [](const PolicyRule& rule) { return rule.name == "CheckNodeCondition"; });
    for (const std::string_view name :
         split(by_taints ? "PodToleratesNodeTaints CheckNodeUnschedulable" : "CheckNodeCondition", ' ')) {
      if (std::ranges::find(rules, name, &PolicyRule::name) == rules.end())
        rules.push_back({std::string(name), 0, {kAlways}});
    }
    return rules;
  }

  // The default profile's filters run once each, under their own names and in its order, after the
  // conditions.
  Uses filters() const {
    const size_t errors = context_.findings.errors.size();
    Uses uses;
    for (PluginUse& use :
         resolve(with_mandatory(rules(policy_.predicates, policy_predicates(), "predicates")),
                 policy_predicates(), "Predicate")) {
      if (use.plugin->by_default && find_use(uses, use.plugin->name) != nullptr) continue;
      if (use.plugin->by_default)
        use.origin += fmt::format(" ({})", std::exchange(use.name, use.plugin->name));
      uses.push_back(std::move(use));
    }
    for (const auto& [plugin, effect] : kOmissions) {
      if (context_.findings.errors.size() == errors && find_use(uses, plugin) == nullptr)
        context_.findings.warn(std::string(effect), policy_.source);
    }
    for (const std::string_view plugin : kEnforced) {
      if (find_use(uses, plugin) == nullptr)
        uses.push_back({find_plugin(plugin), std::string(plugin), 1, kAlways});
    }
    std::ranges::stable_sort(uses, {}, [](const PluginUse& use) {
      return std::pair(use.plugin != find_plugin(kRunsFirst), use.plugin);
    });
    return uses;
  }

  void complete(PluginUse& use) const {
    PluginArgs& args = use.args;
    args.legacy = true;
    args.of<PodTopologySpreadArgs>().defaulting = PodTopologySpreadArgs::Defaulting::List;
    const bool has_own = policy_.hard_pod_affinity_symmetric_weight != 0;
    args.of<InterPodAffinityArgs>().hard_pod_affinity_weight =
        has_own ? policy_.hard_pod_affinity_symmetric_weight
                : static_cast<int32_t>(flags_.hard_pod_affinity_symmetric_weight);
    if (has_own) use.argument_origins["hardPodAffinityWeight"] = policy_.weight_source.text();
    if (const int64_t most = parse_integer(flags_.max_pd_volumes).value_or(0); most > 0) {
      for (auto& limit : args.of<InTreeVolumeLimitsArgs>().limits) limit.volumes = most;
    }
  }

  const Policy& policy_;
  const ConfigFlags& flags_;
  const ConfigContext& context_;
};

}  // namespace

Policy provider_policy(const std::string& provider, ConfigFindings& findings) {
  const Source source{"--algorithm-provider"};
  if (provider != "DefaultProvider" && provider != "ClusterAutoscalerProvider") {
    findings.refuse("must be DefaultProvider or ClusterAutoscalerProvider", source);
  }
  Rules priorities = default_rules(policy_priorities(), source);
  for (PolicyRule& rule : priorities) {
    if (provider == "ClusterAutoscalerProvider" && rule.name == "LeastRequestedPriority")
      rule.name = "MostRequestedPriority";
  }
  return {.predicates = default_rules(policy_predicates(), source),
          .priorities = std::move(priorities),
          .source = source};
}

ProfilePlan plan_policy(const Policy& policy, const ConfigFlags& flags, const ConfigContext& context) {
  if (flags.hard_pod_affinity_symmetric_weight < 1 || flags.hard_pod_affinity_symmetric_weight > 100) {
    context.findings.refuse("must be in the range 1-100", {"--hard-pod-affinity-symmetric-weight"});
  }
  if (!flags.max_pd_volumes.empty() && parse_integer(flags.max_pd_volumes).value_or(0) <= 0) {
    context.findings.warn("is not a positive number, and is ignored", {"KUBE_MAX_PD_VOLS"});
  }
  return Planner(policy, flags, context).plan();
}

}  // namespace berth::config
