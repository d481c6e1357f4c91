#include "report/census_report.h"
#include "report/parts.h"
#include "report/pool_parts.h"

namespace berth::report {
namespace {

// cpu and memory are always there.
void write_amounts(JsonWriter& json, std::string_view name, const Amounts& amounts, const Symbol& but = {}) {
  json.key(name).open_map();
  json.field("cpu", amount_of(amounts, resource::cpu()))
      .field("memory", amount_of(amounts, resource::memory()));
  for (const auto& [each, value] : amounts) {
    if (!resource::is_cpu_or_memory(each) && each != but) json.field(each.view(), value);
  }
  json.close_map();
}

JsonWriter& open_footprint(JsonWriter& json, const Footprint& footprint) {
  write_optional(json.open_map(), "name", footprint.name.view());
  json.field("pods", footprint.pods).field("podsWithoutRequests", footprint.without_requests);
  write_amounts(json, "requested", footprint.requested, resource::pods());
  write_amounts(json, "limits", footprint.limits);
  if (footprint.nodes > 0) write_amounts(json, "allocatable", footprint.allocatable);
  return json;
}

}  // namespace

void write_nodes(JsonWriter& json, const Census& census) {
  json.open_list();
  for (const Footprint& node : census.nodes) {
    write_optional(open_footprint(json, node), "zone", node.zone.view());
    if (!node.group.empty()) json.field("group", node.group);
    json.field("cordoned", node.cordoned).close_map();
  }
  json.close_list();
}

void write_census(JsonWriter& json, const Census& census) {
  const Footprint& total = census.total;
  open_footprint(json.key("total"), total)
      .field("nodes", total.nodes)
      .field("pending", total.pending)
      .close_map();
  if (!census.groups.empty()) {
    json.field("groupBy", group_key(census.group_label)).key("groups").open_list();
    for (const Footprint& group : census.groups)
      open_footprint(json, group).field("nodes", group.nodes).close_map();
    json.close_list();
  }
  json.key("zones").open_list();
  for (const Footprint& zone : census.zones)
    open_footprint(json, zone).field("nodes", zone.nodes).close_map();
  write_nodes(json.close_list().key("nodes"), census);
  json.key("namespaces").open_list();
  for (const Footprint& ns : census.namespaces)
    open_footprint(json, ns).field("pending", ns.pending).close_map();
  json.close_list();
}

}  // namespace berth::report
