#include "report/parts.h"

#include <set>

#include "base/format.h"
#include "base/text.h"

namespace berth::report {

std::string victim_text(const Victim& victim) {
  std::string budgets;
  for (const Symbol& budget : victim.broken_budgets)
    budgets += fmt::format(", breaks the disruption budget {}", budget);
  return fmt::format("{} (priority {}{})", victim.pod->meta.key().text(), victim.pod->priority(), budgets);
}

std::string devices_text(const std::vector<DeviceChoice>& choices, const Symbol& node) {
  std::map<std::pair<Symbol, Symbol>, std::vector<std::string>> by_pool;
  for (const DeviceChoice& choice : choices) {
    for (const AllocatedDevice& result : choice.allocation->results)
      by_pool[{result.device.driver, result.device.pool}].push_back(result.device.name.str());
  }
  std::vector<std::string> parts;
  parts.reserve(by_pool.size());
  for (const auto& [pool, names] : by_pool)
    parts.push_back(fmt::format("{} ({}{})", join(names, ", "), pool.first,
                                pool.second == node ? "" : ", pool " + pool.second.str()));
  return join(parts, "; ");
}

std::vector<std::string> fix_lines(const std::vector<Fix>& fixes) {
  std::vector<std::string> lines;
  for (const Fix& fix : fixes) {
    lines.push_back((lines.empty() ? "fix: " : "or: ") + fix.summary);
    if (!fix.patch.empty()) lines.push_back("patch: " + patch_json(fix));
    for (const std::string& command : fix.commands) lines.push_back("run: " + command);
  }
  return lines;
}

std::vector<std::string> trust_entries(std::span<const NotJudged> items) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '/' ||
           c == '.' || c == '-';
  };
  std::vector<std::string> entries;
  std::set<std::string_view> seen;
  for (const NotJudged& item : items) {
    if (item.is_inferred || !seen.insert(item.subject).second) continue;
    const bool needs_quotes = !std::ranges::all_of(item.subject, is_plain);
    entries.push_back(fmt::format("- {{subject: {}, reason: WHY}}",
                                  needs_quotes ? JsonWriter().value(item.subject).take() : item.subject));
  }
  return entries;
}

Remark remark_of(const NotJudged& item, Remark::Level level, const Source& source) {
  if (item.is_inferred) return {Remark::Level::Note, "Inferred", item.subject, item.reason, {}, source};
  const std::string advice =
      "if it does not matter, add to trust in the settings: " + trust_entries({&item, 1}).front();
  return {level, "NotJudged", item.subject, item.reason, {advice}, source};
}

void print_not_judged(Page& page, const std::vector<NotJudged>& items) {
  for (const bool are_inferred : {true, false}) {
    if (std::ranges::count(items, are_inferred, &NotJudged::is_inferred) == 0) continue;
    page.line();
    page.line(are_inferred ? "Inferred:" : "Not judged:");
    for (const NotJudged& item : items) {
      if (item.is_inferred == are_inferred)
        page.paragraph(fmt::format("{}: {}", item.subject, item.reason), 2, 2);
    }
  }
  if (count_unjudged(items) == 0) return;
  page.line("For what does not matter, add to trust in the settings:", 2, Tone::Faint);
  for (const std::string& entry : trust_entries(items)) page.line(entry, 4, Tone::Faint);
}

}  // namespace berth::report
