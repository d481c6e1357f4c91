#include "report/parts.h"

#include <set>

#include "base/format.h"

namespace berth::report {

std::string victim_text(const Victim& victim) {
  std::string budgets;
  for (const Symbol& budget : victim.broken_budgets)
    budgets += fmt::format(", breaks the disruption budget {}", budget);
  return fmt::format("{} (priority {}{})", victim.pod->meta.key().text(), victim.pod->priority(), budgets);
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

std::string trust_entry(const NotJudged& item) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '/' ||
           c == '.' || c == '-';
  };
  const bool needs_quotes = !std::ranges::all_of(item.subject, is_plain);
  return fmt::format("- {{subject: {}, reason: WHY}}",
                     needs_quotes ? JsonWriter().value(item.subject).take() : item.subject);
}

std::string trust_advice(const NotJudged& item) {
  return "if it does not matter, add to trust in the settings: " + trust_entry(item);
}

void print_not_judged(Page& page, const std::vector<NotJudged>& items) {
  if (items.empty()) return;
  page.line();
  page.line("Not judged:");
  for (const NotJudged& item : items) page.paragraph(fmt::format("{}: {}", item.subject, item.reason), 2, 2);
  page.line("For what does not matter, add to trust in the settings:", 2, Tone::Faint);
  std::set<std::string_view> shown;
  for (const NotJudged& item : items) {
    if (shown.insert(item.subject).second) page.line(trust_entry(item), 4, Tone::Faint);
  }
}

}  // namespace berth::report
