#include "report/parts.h"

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

void print_not_judged(Page& page, const std::vector<NotJudged>& items) {
  if (items.empty()) return;
  page.line();
  page.line("Not judged:");
  for (const NotJudged& item : items) page.paragraph(fmt::format("{}: {}", item.subject, item.reason), 2, 2);
}

}  // namespace berth::report
