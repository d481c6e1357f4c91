#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"
#include "report/roll_report.h"

namespace berth::report {
namespace {

std::string node_names(const std::vector<Symbol>& nodes) {
  if (nodes.empty()) return "-";
  return nodes.front().str() + (nodes.size() > 1 ? fmt::format(" +{}", nodes.size() - 1) : "");
}

// The first few and the last, which is where it sticks.
void print_steps(Page& page, const std::vector<RollStep>& steps, Breadth breadth) {
  constexpr size_t kFirstSteps = 8;
  std::vector<Page::Row> rows = {Page::headings({"STEP", "ADDED", "DRAINED", "EVICTED"})};
  for (size_t i = 0; i < steps.size(); ++i) {
    if (breadth == Breadth::Summary && i == kFirstSteps && i + 2 < steps.size()) {
      rows.push_back({"..."});
      i = steps.size() - 1;
    }
    rows.push_back({std::to_string(i + 1), node_names(steps[i].added), node_names(steps[i].drained),
                    std::to_string(steps[i].evicted)});
  }
  page.table(rows, {Page::Align::Right, Page::Align::Left, Page::Align::Left, Page::Align::Right});
  page.line();
}

void print_downtime(Page& page, const std::vector<WorkloadChange>& changes) {
  constexpr size_t kMostNames = 6;
  std::vector<std::string> names;
  for (const WorkloadChange& each : changes) {
    if (each.went_down && each.lost < each.pods) names.push_back(each.workload.subject());
  }
  if (!names.empty())
    page.paragraph(fmt::format("For a time, no pod is ready of {}.", listed(names, kMostNames)), 0, kIndent,
                   Tone::Doubtful);
}

void print_roll_fixes(Page& page, const Roll& roll) {
  for (const RollFix& fix : roll.fixes) {
    page.paragraph((&fix == roll.fixes.data() ? "fix: " : "or: ") + fix.summary, 0, kIndent);
    for (const std::string& command : fix.commands) page.line("run: " + command, kIndent);
  }
  if (roll.fixes.empty() && (!roll.finished() || roll.what_if.simulation.pending() > 0))
    page.line(roll.fixes_searched ? "fix: none was found"
                                  : "fix: the search was skipped, or given up as too long");
}

}  // namespace

std::string roll_summary(const Roll& roll) {
  int64_t replaced = 0;
  int64_t evicted = 0;
  for (const RollStep& step : roll.steps) {
    replaced += std::ssize(step.drained);
    evicted += step.evicted;
  }
  const auto lost = std::ranges::count_if(
      roll.what_if.lost_pods, [](const LostPod& each) { return each.cause != LostPod::Cause::ScaledDown; });
  const std::string counts = fmt::format("{}, {} Pending{}", counted(evicted, "eviction"),
                                         counted(roll.what_if.simulation.pending(), "pod"),
                                         lost > 0 ? fmt::format(", {} lost", lost) : "");
  if (roll.finished())
    return fmt::format("The roll replaces {} in {}: {}.", counted(replaced, "node"),
                       counted(std::ssize(roll.steps), "step"), counts);
  return fmt::format(
      "{} at {}, with {} of {} replaced: {}.",
      roll.was_given_up ? "With so many pods Pending, berth stopped the roll" : "The roll sticks",
      roll.blocked_at, replaced, counted(roll.nodes, "node"), counts);
}

std::string roll_text(const Roll& roll, Palette palette, Breadth breadth) {
  Page page(palette);
  print_steps(page, roll.steps, breadth);
  print_consequences(page, roll.what_if, breadth, true);
  page.paragraph(roll_summary(roll), 0, 0, roll.is_bad_news() ? Tone::Bad : Tone::Good);
  print_downtime(page, roll.what_if.workloads);
  print_roll_fixes(page, roll);
  print_drain_flags(page, roll.what_if);
  print_not_judged(page, roll.what_if.simulation.not_judged);
  return page.take();
}

}  // namespace berth::report
