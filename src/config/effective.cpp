#include "config/effective.h"

#include "config/write_settings.h"
#include "input/json.h"

namespace berth {
namespace {

void write_use(JsonWriter& json, const PluginUse& use, Point point) {
  json.open_map().field("name", use.name).field("plugin", use.plugin->name);
  if (point == Point::Score) json.field("weight", use.weight);
  json.field("from", use.origin).key("arguments").open_list();

  JsonWriter arguments;
  write_arguments(arguments.open_map(), use.plugin->name, use.args, point);
  JsonParser parser;
  for (const Value argument : parser.parse(arguments.close_map().take()).value_or(Value())) {
    const auto origin = use.argument_origins.find(std::string(argument.key()));
    // Under a Policy, it is the rule that sets the arguments.
    const std::string fallback = use.args.legacy ? use.origin : kDefaultOrigin;
    json.open_map().field("name", argument.key()).field("value", argument);
    json.field("from", origin == use.argument_origins.end() ? fallback : origin->second).close_map();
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
  json.close_list().key("settings").open_map().key("featureGates").open_list();
  for (const std::string& gate : config.feature_gates) json.value(gate);
  json.close_list();
  write_live_settings(json, config);
  write_extenders(json, config.extenders);
  return json.close_map().close_map().take();
}

}  // namespace berth
