#include "api/json_fields.h"
#include "report/pool_parts.h"

namespace berth::report {

void write_new_nodes(JsonWriter& json, std::span<const AddedNode> nodes) {
  if (nodes.empty()) return;
  json.key("newNodes").open_list();
  for (const auto& [node, pool] : nodes) {
    write_optional(json.open_map().field("name", node->meta.name).field("pool", pool), "type",
                   instance_type(*node).view());
    write_optional(json, "zone", zone_name(*node).view());
    json.close_map();
  }
  json.close_list();
}

void write_pool_reasons(JsonWriter& json, const std::vector<std::string>& reasons) {
  if (!reasons.empty()) write_list(json, "poolReasons", reasons);
}

void write_groups(JsonWriter& json, const GroupSums& groups) {
  if (groups.rows.empty()) return;
  json.field("groupBy", group_key(groups.label)).key("groups").open_list();
  for (const GroupSum& each : groups.rows) {
    write_optional(json.open_map(), "name", each.name.view());
    json.field("nodes", each.nodes).field("newNodes", each.new_nodes).field("pods", each.pods).close_map();
  }
  json.close_list();
}

}  // namespace berth::report
