#include "base/format.h"
#include "base/text.h"
#include "report/text/page.h"
#include "report/verify_report.h"
#include "verify/names.h"

namespace berth::report {

std::string scenario_list_text(std::span<const PlannedScenario> scenarios) {
  std::vector<Page::Row> rows = {{"NAME", "PLUGIN", "RUNS", "EXPECTS"}};
  for (const auto& [scenario, skipped] : scenarios) {
    rows.push_back({std::string(scenario->name), std::string(scenario->plugin),
                    skipped.empty() ? "yes" : "if named", std::string(scenario->summary)});
  }
  Page page;
  page.whole_table(rows, {Page::Align::Left});
  return page.take();
}

std::string verify_plan_text(const VerifyPlan& plan) {
  std::vector<std::string> nodes;
  for (const Symbol& node : plan.nodes) nodes.push_back(node.str());
  std::vector<std::string> changes = {
      fmt::format("create the namespace {}, and in it pods of the image {}", plan.ns, plan.options.image),
      fmt::format("create the PriorityClass {}, of value {}, so that its pods give way to all others",
                  kVerifyPrefix, plan.priority),
      fmt::format("label nodes and put pods on them, only ever {}{}", listed(nodes, nodes.size()),
                  plan.selected > nodes.size() ? fmt::format(" (of {} selected)", plan.selected) : "")};
  int64_t count = 0;
  bool balances = false;
  for (const auto& [scenario, skipped] : plan.scenarios) {
    if (!skipped.empty()) continue;
    ++count;
    balances |= scenario->tests == VerifyScenario::Tests::Score;
    if (!scenario->change.empty()) changes.emplace_back(scenario->change);
  }
  if (balances) changes.emplace_back("request enough of two nodes to make them equally full");
  changes.emplace_back("remove all of that again, and whatever a run that crashed has left");

  Page page;
  page.paragraph(
      fmt::format("To run {} against the scheduler {} at {}, berth will:", counted(count, "scenario"),
                  plan.options.profile.scheduler_name, plan.options.endpoint.server));
  for (const std::string& change : changes) page.paragraph("- " + change, kIndent, kIndent);
  return page.take();
}

std::string cleanup_text(const CleanedUp& done) {
  Page page;
  for (const std::string& each : done.removed) page.line("Removed " + each + ".");
  if (done.removed.empty() && done.errors.empty()) page.line("There is nothing to remove.");
  return page.take();
}

}  // namespace berth::report
