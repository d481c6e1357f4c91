#include "config/effective.h"

#include "config/write_settings.h"
#include "input/json/json.h"

namespace berth::config {
namespace {

Document argument_tree(const PluginUse& use, const PluginArgs& args, Point point) {
  JsonWriter json;
  json.open_map();
  if (use.plugin->write_args != nullptr) use.plugin->write_args(json, args, point);
  Document tree;
  tree.copy(JsonParser().parse(json.close_map().take()).value_or(Value()), {});
  return tree;
}

// Under a Policy, it is the rule itself that takes an argument away from its default.
std::string origin_of(const PluginUse& use, Value argument, Value defaults) {
  const auto origin = use.argument_origins.find(std::string(argument.key()));
  if (origin != use.argument_origins.end()) return origin->second;
  const bool is_default =
      JsonWriter().value(argument).take() == JsonWriter().value(defaults[argument.key()]).take();
  return is_default ? kDefaultOrigin : use.origin;
}

void write_use(JsonWriter& json, const PluginUse& use, Point point) {
  json.open_map().field("name", use.name).field("plugin", use.plugin->name);
  if (point == Point::Score) json.field("weight", use.weight);
  json.field("from", use.origin).key("arguments").open_list();
  const Document arguments = argument_tree(use, use.args, point);
  const Document defaults = argument_tree(use, {}, point);
  for (const Value argument : arguments.root()) {
    json.open_map().field("name", argument.key()).field("value", argument);
    json.field("from", origin_of(use, argument, defaults.root())).close_map();
  }
  json.close_list().close_map();
}

void write_uses(JsonWriter& json, std::string_view key, const std::vector<PluginUse>& uses, Point point) {
  json.key(key).open_list();
  for (const PluginUse& use : uses) write_use(json, use, point);
  json.close_list();
}

}  // namespace

std::string effective_json(const Configuration& config) {
  JsonWriter json;
  json.open_map().key("profiles").open_list();
  for (const ProfilePlan& plan : config.plans) {
    json.open_map().field("schedulerName", plan.scheduler_name).field("policy", plan.is_policy);
    write_uses(json, "filters", plan.filters, Point::Filter);
    write_uses(json, "scores", plan.scorers, Point::Score);
    write_uses(json, "others", plan.others, Point::PostFilter);
    json.close_map();
  }
  json.close_list().key("settings").open_map();
  json.field("kubernetesVersion", config.features.release().followed().text())
      .key("featureGates")
      .open_list();
  for (const std::string& gate : config.feature_gates) json.value(gate);
  json.close_list();
  write_live_settings(json, config);
  write_extenders(json, config.extenders);
  return json.close_map().close_map().take();
}

}  // namespace berth::config
