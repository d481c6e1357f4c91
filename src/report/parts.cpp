#include "report/parts.h"

#include "base/format.h"

namespace berth {

void write_identity(JsonWriter& json, const ObjectMeta& meta) {
  json.field("namespace", meta.ns).field("name", meta.name);
}

void write_optional(JsonWriter& json, std::string_view name, std::string_view text) {
  if (text.empty()) {
    json.field(name, nullptr);
  } else {
    json.field(name, text);
  }
}

void write_preemption(JsonWriter& json, const Symbol& node, const std::vector<Victim>& victims) {
  if (victims.empty()) return;
  json.key("preemption").open_map().field("node", node).key("victims").open_list();
  for (const Victim& victim : victims) {
    write_identity(json.open_map(), victim.pod->meta);
    json.field("priority", victim.pod->priority()).key("brokenBudgets").open_list();
    for (const Symbol& budget : victim.broken_budgets) json.value(budget);
    json.close_list().close_map();
  }
  json.close_list().close_map();
}

void write_not_judged(JsonWriter& json, const std::vector<NotJudged>& items) {
  json.key("notJudged").open_list();
  for (const NotJudged& item : items)
    json.open_map().field("subject", item.subject).field("reason", item.reason).close_map();
  json.close_list();
}

std::string victim_text(const Victim& victim) {
  std::string budgets;
  for (const Symbol& budget : victim.broken_budgets)
    budgets += fmt::format(", breaks the disruption budget {}", budget);
  return fmt::format("{} (priority {}{})", victim.pod->meta.key().text(), victim.pod->priority(), budgets);
}

void print_not_judged(Page& page, const std::vector<NotJudged>& items) {
  if (items.empty()) return;
  page.line();
  page.line("Not judged:");
  for (const NotJudged& item : items) page.paragraph(fmt::format("{}: {}", item.subject, item.reason), 2, 2);
}

}  // namespace berth
