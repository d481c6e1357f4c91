#include "report/parts.h"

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

void print_not_judged(Page& page, const std::vector<NotJudged>& items) {
  if (items.empty()) return;
  page.line();
  page.line("Not judged:");
  for (const NotJudged& item : items) page.paragraph(fmt::format("{}: {}", item.subject, item.reason), 2, 2);
}

}  // namespace berth::report
