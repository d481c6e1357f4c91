#include "base/format.h"
#include "report/parts.h"

namespace berth::report {

std::string patch_json(const Fix& fix) {
  JsonWriter json;
  json.open_list();
  for (const PatchOperation& operation : fix.patch) {
    json.open_map().field("op", operation.op).field("path", operation.path);
    if (!operation.value.empty()) json.key("value").raw(operation.value);
    json.close_map();
  }
  return json.close_list().take();
}

void write_node_verdict(JsonWriter& json, const NodeVerdict& node) {
  json.open_map().field("name", node.name).field("feasible", node.feasible());
  if (node.feasible()) {
    json.field("total", node.total).key("scores").open_map();
    for (const PluginScore& part : node.scores) json.field(part.plugin, part.score * part.weight);
    json.close_map();
  } else {
    json.key("reasons").open_list();
    for (const auto& [plugin, reason, detail] : node.reasons) {
      json.open_map()
          .field("plugin", plugin)
          .field("code", reason.code->name)
          .field("message", reason.message());
      write_optional(json, "detail", detail.text);
      json.close_map();
    }
    json.close_list();
  }
  json.close_map();
}

void write_victims(JsonWriter& json, const std::vector<Victim>& victims) {
  json.key("victims").open_list();
  for (const Victim& victim : victims) {
    write_identity(json.open_map(), victim.pod->meta);
    json.field("priority", victim.pod->priority()).key("brokenBudgets").open_list();
    for (const Symbol& budget : victim.broken_budgets) json.value(budget);
    json.close_list().close_map();
  }
  json.close_list();
}

void write_fixes(JsonWriter& json, const std::vector<Fix>& fixes) {
  json.key("fixes").open_list();
  for (const Fix& fix : fixes) {
    json.open_map().field("summary", fix.summary).key("target").open_map().field("kind", fix.target_kind());
    write_optional(json, "namespace", fix.target.ns.view());
    json.field("name", fix.target.name).close_map().key("patch").raw(patch_json(fix));
    if (!fix.commands.empty()) write_list(json, "commands", fix.commands);
    json.close_map();
  }
  json.close_list();
}

void write_preemption(JsonWriter& json, const Symbol& node, const std::vector<Victim>& victims) {
  if (victims.empty()) return;
  write_victims(json.key("preemption").open_map().field("node", node), victims);
  json.close_map();
}

void write_devices(JsonWriter& json, const std::vector<DeviceChoice>& choices) {
  if (choices.empty()) return;
  json.key("devices").open_list();
  for (const DeviceChoice& choice : choices) {
    for (const AllocatedDevice& result : choice.allocation->results) {
      write_optional(json.open_map(), "claim", choice.entry.view());
      json.field("request", result.request).field("driver", result.device.driver);
      json.field("pool", result.device.pool).field("device", result.device.name).close_map();
    }
  }
  json.close_list();
}

void write_not_judged(JsonWriter& json, const std::vector<NotJudged>& items) {
  for (const bool are_inferred : {false, true}) {
    json.key(are_inferred ? "inferred" : "notJudged").open_list();
    for (const NotJudged& item : items) {
      if (item.is_inferred == are_inferred)
        json.open_map().field("subject", item.subject).field("reason", item.reason).close_map();
    }
    json.close_list();
  }
  write_list(json, "trustEntries", trust_entries(items));
}

}  // namespace berth::report
