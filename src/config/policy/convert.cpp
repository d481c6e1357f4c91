#include "config/policy/convert.h"

#include "config/policy/modern_plan.h"
#include "config/write_settings.h"
#include "config/yaml_writer.h"
#include "input/json/json.h"

namespace berth::config {
namespace {

bool filters_with(const ModernPlan& plan, const PluginInfo& plugin) {
  return std::ranges::count(plan.filters, &plugin) > 0;
}

bool scores_with(const ModernPlan& plan, const PluginInfo& plugin) {
  return std::ranges::any_of(plan.scorers, [&](const auto& scorer) { return scorer.first == &plugin; });
}

// Leaves out a list that would be empty.
template <class Test>
void write_plugin_list(JsonWriter& json, std::string_view key, Test belongs) {
  if (std::ranges::none_of(all_plugins(), belongs)) return;
  json.key(key).open_list();
  for (const PluginInfo& plugin : all_plugins()) {
    if (belongs(plugin)) json.open_map().field("name", plugin.name).close_map();
  }
  json.close_list();
}

// Defaults are disabled by name, not with *, so that berth's own plugins stay as they were under the Policy.
void write_plugins(JsonWriter& json, const ModernPlan& plan) {
  const auto is_default = [](const PluginInfo& plugin) { return plugin.by_default && plugin.stock; };
  const auto added = [&](const PluginInfo& plugin) {
    return !plugin.by_default && filters_with(plan, plugin);
  };
  const auto dropped = [&](Point point) {
    return [&, point](const PluginInfo& plugin) {
      return is_default(plugin) && plugin.extends(point) && plugin.filters_under({}) &&
             !filters_with(plan, plugin);
    };
  };
  json.key("plugins").open_map();
  if (std::ranges::any_of(all_plugins(), dropped(Point::PreFilter))) {
    write_plugin_list(json.key("preFilter").open_map(), "disabled", dropped(Point::PreFilter));
    json.close_map();
  }
  if (std::ranges::any_of(all_plugins(), added) ||
      std::ranges::any_of(all_plugins(), dropped(Point::Filter))) {
    write_plugin_list(json.key("filter").open_map(), "enabled", added);
    write_plugin_list(json, "disabled", dropped(Point::Filter));
    json.close_map();
  }
  json.key("score").open_map().key("enabled").open_list();
  for (const auto& [plugin, weight] : plan.scorers)
    json.open_map().field("name", plugin->name).field("weight", weight).close_map();
  json.close_list();
  write_plugin_list(json, "disabled", [&](const PluginInfo& plugin) {
    return is_default(plugin) && plugin.scores_under({}) && !scores_with(plan, plugin);
  });
  json.close_map().close_map();
}

std::string arguments_of(const PluginInfo& plugin, const PluginArgs& args, const ModernPlan& plan) {
  if (plugin.write_args == nullptr) return {};
  JsonWriter json;
  json.open_map();
  if (!plugin.by_default && filters_with(plan, plugin)) plugin.write_args(json, args, Point::Filter);
  if (scores_with(plan, plugin)) plugin.write_args(json, args, Point::Score);
  return json.close_map().take();
}

void write_plugin_config(JsonWriter& json, const ModernPlan& plan) {
  json.key("pluginConfig").open_list();
  for (const PluginInfo& plugin : all_plugins()) {
    const std::string arguments = arguments_of(plugin, plan.args, plan);
    if (arguments != arguments_of(plugin, {}, plan))
      json.open_map().field("name", plugin.name).key("args").raw(arguments).close_map();
  }
  json.close_list();
}

bool holds_secret(const ExtenderSettings& extender) {
  return !extender.tls.key_data.empty() || without_password(extender.url_prefix) != extender.url_prefix;
}

}  // namespace

Result<Conversion> convert_policy(const Configuration& config) {
  const ProfilePlan& policy = config.plans.front();
  if (!policy.is_policy) return fail("there is no Policy to convert");
  ModernPlan plan = modern_plan(policy);
  if (std::ranges::any_of(config.extenders, holds_secret)) {
    plan.changes.emplace_back(
        "An extender's keyData, and a password in its urlPrefix, are not printed: copy them over.");
  }

  JsonWriter json;
  json.open_map()
      .field("apiVersion", "kubescheduler.config.k8s.io/v1")
      .field("kind", "KubeSchedulerConfiguration");
  json.key("profiles").open_list().open_map().field("schedulerName", policy.scheduler_name);
  write_plugins(json, plan);
  write_plugin_config(json, plan);
  json.close_map().close_list();
  write_extenders(json, config.extenders);

  JsonParser parser;
  const Result<Value> tree = parser.parse(json.close_map().take());
  if (!tree) return fail(tree.error());
  return Conversion{write_yaml(*tree), std::move(plan.changes)};
}

}  // namespace berth::config
