#include "config/read_profile.h"

#include <fmt/core.h>

#include "config/merge_plugins.h"
#include "config/old_versions.h"
#include "plugins/argument_fields.h"

namespace berth::config {
namespace {

struct PluginConfig {
  PluginArgs args;
  // By plugin, then by argument.
  std::map<std::string, std::map<std::string, std::string>> origins;
};

void read_type(Fields& f, const std::string& plugin) {
  std::string kind;
  std::string api_version;
  f("kind", kind);
  f("apiVersion", api_version);
  f.require(kind.empty() || kind == plugin + "Args", "kind", fmt::format("must be {}Args", plugin));
}

void read_old_scorer(Fields& f, NodeResourcesFitArgs& args) {
  args.resources = read_weighted_resources(f);
  if (args.strategy == NodeResourcesFitArgs::Strategy::RequestedToCapacityRatio) args.shape = read_shape(f);
}

// old_scorer is the v1beta1 plugin that NodeResourcesFit stands in for, if any.
void read_entry(Fields& f, std::string_view old_scorer, PluginConfig& config, const ConfigContext& context) {
  std::string name;
  f("name", name);
  f.require(!name.empty(), "name", "required");
  f.require(config.origins.try_emplace(name).second, "name", fmt::format("{} has an entry already", name));
  if (find_plugin(name) == nullptr && name != old_scorer) {
    context.warn(f, "name",
                 fmt::format("the arguments of \"{}\" are ignored: there is no such plugin{}", name,
                             plugin_hint(name)));
    return f.visit("args", 0, Fields::Shape::One, [](const Field&) {});
  }
  f.in("args", 0, [&](Fields& args) {
    read_type(args, name);
    if (name == old_scorer) return read_old_scorer(args, config.args.of<NodeResourcesFitArgs>());
    if (const auto read_args = find_plugin(name)->read_args) {
      read_args(args, config.args, [&](std::string_view field, std::string cause) {
        context.warn(args, field, std::move(cause));
      });
    }
    for (const Value argument : args.self().tree) {
      config.origins[name][std::string(argument.key())] = context.source(args, argument.key()).text();
    }
  });
}

}  // namespace

ProfilePlan read_profile(Fields& f, ConfigVersion version, int32_t percentage, const ConfigContext& context) {
  PluginSets sets;
  f.in("plugins", 0, [&](Fields& plugins) { sets = read_plugin_sets(plugins, context); });
  if (version == ConfigVersion::Beta || context.features.has(Feature::InTreeVolumeLimitPlugins))
    drop_volume_limits(sets);
  const std::optional<PluginSet::Entry> old_scorer =
      version == ConfigVersion::Beta ? modernize(sets, context) : std::nullopt;
  std::string old_name = version == ConfigVersion::Beta ? "NodeResourcesLeastAllocated" : "";
  if (old_scorer) old_name = old_scorer->name;

  PluginConfig config;
  config.args.of<NodeResourcesFitArgs>().strategy =
      strategy_of(old_name).value_or(config.args.of<NodeResourcesFitArgs>().strategy);
  f.each("pluginConfig", 0, [&](Fields& entry) { read_entry(entry, old_name, config, context); });
  if (old_scorer) {
    config.origins["NodeResourcesFit"]["scoringStrategy"] = old_scorer->source.text();
    f.require(old_name != "RequestedToCapacityRatio" || !config.args.of<NodeResourcesFitArgs>().shape.empty(),
              "pluginConfig", "RequestedToCapacityRatio needs a shape");
  }

  ProfilePlan plan = merge_plugins(sets, context.source(f, "plugins"), context);
  for (auto* uses : {&plan.filters, &plan.scorers, &plan.others}) {
    for (PluginUse& use : *uses) {
      use.args = config.args;
      use.argument_origins = config.origins[use.name];
    }
  }
  drop_density_if_packing(plan);
  plan.is_customized = !f.self().tree["plugins"].is_null() || !f.self().tree["pluginConfig"].is_null();
  f("schedulerName", plan.scheduler_name);
  f.require(!plan.scheduler_name.empty(), "schedulerName", "must not be empty");
  plan.percentage_of_nodes_to_score = read_percentage(f, percentage, context);
  return plan;
}

int32_t read_percentage(Fields& f, int32_t fallback, const ConfigContext& context) {
  constexpr std::string_view kName = "percentageOfNodesToScore";
  std::optional<int32_t> percentage;
  f(kName, percentage);
  if (!percentage) return fallback;
  f.require(*percentage >= 0 && *percentage <= 100, kName, "must be in the range 0-100");
  if (*percentage > 0 && *percentage < 100) {
    context.warn(
        f, kName,
        "berth considers every node; percentageOfNodesToScore only caps the nodes sent to extenders");
  }
  return *percentage;
}

}  // namespace berth::config
