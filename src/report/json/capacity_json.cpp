#include "api/other_object.h"
#include "report/capacity_report.h"
#include "report/parts.h"
#include "report/pool_parts.h"

namespace berth::report {
namespace {

void write_copy_parts(JsonWriter& json, const Headroom& headroom) {
  json.key("workloads").open_list();
  for (const CopyPart& part : headroom.parts) {
    write_identity(json.open_map().field("kind", kind_name(*part.object)), shown_key(*part.object));
    json.field("podsPerCopy", part.pods).field("limiting", part.object == headroom.limited_part).close_map();
  }
  json.close_list();
}

void write_shortages(JsonWriter& json, const Headroom& headroom) {
  json.key("shortages").open_list();
  for (const Shortage& each : headroom.shortages) {
    json.open_map().field("code", each.code).field("message", each.message);
    if (each.nodes > 0) json.field("nodes", each.nodes);
    json.close_map();
  }
  json.close_list();
}

}  // namespace

std::string capacity_json(const Headroom& headroom) {
  constexpr std::array<std::string_view, 4> kLimits = {"nodes", "quota", "admission", "none"};
  JsonWriter json;
  json.open_map().field("copies", headroom.copies).field("pods", headroom.copies * pods_in_a_copy(headroom));
  write_optional(json.field("limit", kLimits[static_cast<size_t>(headroom.limit)]), "limitedBy",
                 headroom.limited_by);
  write_shortages(json, headroom);
  json.field("moreByPreemption", headroom.more_by_preemption)
      .field("pendingFirst", headroom.pending_first)
      .field("exact", headroom.exact);
  if (!headroom.exact)
    json.key("range")
        .open_map()
        .field("seeds", headroom.seeds)
        .field("least", headroom.least)
        .field("most", headroom.most)
        .close_map();
  write_copy_parts(json, headroom);
  write_new_nodes(json.field("copiesOnPresentNodes", headroom.copies_on_present), headroom.new_nodes);
  write_pool_reasons(json, headroom.pool_reasons);
  write_groups(json, headroom.groups);
  json.key("nodes").open_map();
  for (const auto& [node, pods] : headroom.nodes) json.field(node.view(), pods);
  write_not_judged(json.close_map(), headroom.not_judged);
  return json.close_map().take() + '\n';
}

}  // namespace berth::report
