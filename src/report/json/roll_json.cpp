#include "api/json_fields.h"
#include "report/roll_report.h"

namespace berth::report {
namespace {

void write_node_names(JsonWriter& json, std::string_view field, const std::vector<Symbol>& names) {
  json.key(field).open_list();
  for (const Symbol& name : names) json.value(name);
  json.close_list();
}

}  // namespace

std::string roll_json(const Roll& roll, const Timing& timing) {
  JsonWriter json;
  write_what_if(json.open_map(), roll.what_if, timing);
  json.key("roll").open_map().field("finished", roll.finished()).key("steps").open_list();
  for (const RollStep& step : roll.steps) {
    write_node_names(json.open_map(), "added", step.added);
    write_node_names(json, "drained", step.drained);
    json.field("evicted", step.evicted).close_map();
  }
  write_optional(json.close_list(), "blockedAt", roll.blocked_at.view());
  json.field("givenUp", roll.was_given_up).key("fixes").open_list();
  for (const RollFix& fix : roll.fixes) {
    write_list(json.open_map().field("summary", fix.summary), "commands", fix.commands);
    json.close_map();
  }
  return json.close_list().field("fixesSearched", roll.fixes_searched).close_map().close_map().take() + '\n';
}

}  // namespace berth::report
