#include "config/configuration.h"

#include "config/config_files.h"
#include "config/policy/policy_plan.h"
#include "input/bytes/text_stream.h"

namespace berth::config {
namespace {

// --config still gives the profile's name, the connection and the election.
void apply_policy(const Policy& policy, const ConfigFlags& flags, const ConfigContext& context,
                  Configuration& config) {
  ProfilePlan plan = plan_policy(policy, flags, context);
  if (config.plans.empty()) return;
  if (config.plans.size() > 1 || config.plans.front().is_customized) {
    context.findings.refuse(
        "a Policy cannot be combined with several profiles, or with a profile's plugins or pluginConfig",
        {context.file});
  }
  plan.scheduler_name = config.plans.front().scheduler_name;
  plan.percentage_of_nodes_to_score = config.plans.front().percentage_of_nodes_to_score;
  config.plans = {std::move(plan)};
  if (policy.extenders.empty()) return;
  if (!config.extenders.empty())
    context.findings.refuse("extenders are set both here and in the Policy", {context.file});
  config.extenders = policy.extenders;
}

// As in kube-scheduler, the resources that extenders take over replace each profile's ignoredResources.
void apply_extenders(Configuration& config) {
  std::ranges::stable_sort(config.extenders, {},
                           [](const ExtenderSettings& extender) { return extender.ignorable; });
  std::vector<Symbol> ignored;
  for (const ExtenderSettings& extender : config.extenders) {
    for (const ManagedResource& resource : extender.managed_resources) {
      if (resource.ignored_by_scheduler) ignored.emplace_back(resource.name);
    }
  }
  if (ignored.empty()) return;
  for (ProfilePlan& plan : config.plans) {
    for (PluginUse& use : plan.filters) {
      use.args.of<NodeResourcesFitArgs>().ignored_resources = ignored;
      use.argument_origins["ignoredResources"] = "extenders";
    }
  }
}

void sort_by_place(std::vector<Error>& errors) {
  std::ranges::stable_sort(
      errors, {}, [](const Error& error) { return std::pair(error.source.file, error.source.line); });
}

}  // namespace

void Configuration::follow(const ClusterRelease& release) {
  features = Features(release, gates);
  plans = whole_plans;
  profiles.clear();
  for (ProfilePlan& plan : plans) {
    std::erase_if(plan.filters,
                  [this](const PluginUse& use) { return !use.plugin->filters_under(features); });
    std::erase_if(plan.scorers, [this](const PluginUse& use) { return !use.plugin->scores_under(features); });
    for (auto* uses : {&plan.filters, &plan.scorers}) {
      for (PluginUse& use : *uses) use.args.features = features;
    }
    profiles.push_back(make_profile(plan));
  }
}

tl::expected<Configuration, ConfigErrors> load_configuration(const ConfigFlags& flags) {
  ConfigFindings findings;
  std::vector<GateSetting> gates = parse_feature_gates(flags.feature_gates, findings);
  if (flags.release_may_change) gates.push_back({Feature::InTreeVolumeLimitPlugins});
  if (flags.speaks_to_tenants) gates.push_back({Feature::MessageHidesTaints});
  const Features features(flags.release, gates);
  const ConfigContext context{features, flags.stock, findings, file_name(flags.config_file)};
  ConfigFile file = read_config_file(flags.config_file, context);
  Configuration& config = file.config;
  const std::optional<Policy> flagged = read_flagged_policy(flags, context);
  if (flagged && file.policy) findings.refuse("this is a Policy, and a flag gives another", {context.file});
  if (const std::optional<Policy>& policy = flagged ? flagged : file.policy)
    apply_policy(*policy, flags, context, config);
  sort_by_place(findings.errors);
  sort_by_place(findings.warnings);
  if (!findings.errors.empty()) return tl::unexpected(std::move(findings.errors));

  apply_extenders(config);
  for (ProfilePlan& plan : config.plans) {
    for (auto* uses : {&plan.filters, &plan.scorers}) {
      for (PluginUse& use : *uses) use.args.stock = flags.stock;
    }
  }
  for (const auto& [feature, on] : gates) {
    if (on && !gate_of(feature).empty()) config.feature_gates.emplace_back(gate_of(feature));
  }
  config.gates = std::move(gates);
  config.whole_plans = std::move(config.plans);
  config.follow(flags.release);
  config.warnings = std::move(findings.warnings);
  return std::move(config);
}

}  // namespace berth::config
