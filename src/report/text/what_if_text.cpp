#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"
#include "report/pool_parts.h"
#include "report/what_if_report.h"

namespace berth::report {
namespace {

constexpr size_t kMostPodNames = 8;

void print_group(Page& page, std::string_view heading, const std::vector<std::string>& names,
                 std::string_view why) {
  if (names.empty()) return;
  page.paragraph(fmt::format("{}: {}", heading, listed(names, kMostPodNames)), 0, 2 * kIndent,
                 Tone::Doubtful);
  if (!why.empty()) page.paragraph(why, kIndent);
  page.line();
}

void print_blockage(Page& page, const Blockage& blockage) {
  std::vector<std::string> pods;
  pods.reserve(blockage.pods.size());
  for (const PodPtr& pod : blockage.pods) pods.push_back(pod->meta.key().text());
  std::vector<std::string> budgets;
  budgets.reserve(blockage.budgets.size());
  for (const ObjectKey& budget : blockage.budgets) budgets.push_back(budget.text());
  print_group(page, "Not evicted", pods,
              fmt::format("PodDisruptionBudget {}: {}", listed(budgets, budgets.size()), blockage.message));
}

std::vector<std::string> names_of_lost(const WhatIf& result, LostPod::Cause cause) {
  std::vector<std::string> names;
  for (const LostPod& each : result.lost_pods) {
    if (each.cause == cause) names.push_back(each.pod->meta.key().text());
  }
  return names;
}

void print_left_data(Page& page, const WhatIf& result, LeftData::Type type, std::string_view heading) {
  std::vector<std::string> names;
  for (const LeftData& each : result.left_data) {
    if (each.type != type) continue;
    names.push_back(each.pod->meta.key().text() +
                    (each.claim.empty() ? "" : fmt::format(" (claim {})", each.claim)));
  }
  print_group(page, heading, names, {});
}

std::string nodes_in_role(const WhatIf& result, NodeChange::Role role, std::string_view verb) {
  constexpr size_t kMostNodeNames = 3;
  std::vector<std::string> names;
  for (const NodeChange& node : result.nodes) {
    if (node.role == role) names.push_back(node.name.str());
  }
  return names.empty() ? "" : fmt::format("{} {}", listed(names, kMostNodeNames), verb);
}

std::string count_if_any(int64_t count, std::string_view what) {
  return count > 0 ? fmt::format(", {} {}", count, what) : "";
}

void print_workload_changes(Page& page, std::span<const WorkloadChange> changes, Breadth breadth) {
  constexpr size_t kMostWorkloads = 20;
  if (changes.empty()) return;
  const std::span shown = changes.first(
      breadth == Breadth::EveryNode ? changes.size() : std::min(kMostWorkloads, changes.size()));
  const auto trouble = [](int64_t count) {
    return Page::Cell(std::to_string(count), count > 0 ? Tone::Bad : Tone::Plain);
  };
  std::vector<Page::Row> rows = {
      Page::headings({"WORKLOAD", "PODS", "MOVES", "MOST OF ONE", "PENDING", "LOST", "NONE READY"})};
  for (const WorkloadChange& each : shown) {
    rows.push_back({each.workload.subject(), std::to_string(each.pods), std::to_string(each.disrupted),
                    std::to_string(each.most_moves), trouble(each.pending), trouble(each.lost),
                    each.went_down ? Page::Cell("yes", Tone::Doubtful) : Page::Cell("no")});
  }
  page.table(rows, {Page::Align::Left, Page::Align::Right});
  if (shown.size() < changes.size())
    page.line(
        fmt::format("and {} more that are no worse off, which --all shows", changes.size() - shown.size()), 0,
        Tone::Faint);
  page.line();
}

}  // namespace

std::string what_if_summary(const WhatIf& result) {
  std::vector<std::string> changes;
  for (const auto& [role, verb] : {std::pair{NodeChange::Role::Drained, "drained"},
                                   {NodeChange::Role::Lost, "lost"},
                                   {NodeChange::Role::Added, "added"}}) {
    if (std::string change = nodes_in_role(result, role, verb); !change.empty())
      changes.push_back(std::move(change));
  }
  const int64_t deleted = std::ranges::count(result.lost_pods, LostPod::Cause::ScaledDown, &LostPod::cause);
  int64_t blocked = 0;
  for (const Blockage& blockage : result.blockages) blocked += std::ssize(blockage.pods);
  const int64_t returned = std::ranges::count_if(result.simulation.pods, [&result](const Outcome& each) {
    const Symbol* from = lookup(result.moved_from, each.pod->meta.key());
    return from != nullptr && *from == each.node;
  });
  return fmt::format("{}{}{}{}{}{}.{}", changes.empty() ? "" : "With " + join(changes, "; ") + ": ",
                     outcome_counts(result.simulation), count_if_any(returned, "back on the same node"),
                     count_if_any(std::ssize(result.lost_pods) - deleted, "lost"),
                     count_if_any(deleted, "scaled down"), count_if_any(blocked, "not evicted"),
                     blocked > 0 ? " The drain would not finish." : "");
}

void print_consequences(Page& page, const WhatIf& result, Breadth breadth, bool by_workload) {
  if (by_workload) print_workload_changes(page, result.workloads, breadth);
  print_outcomes(page, result.simulation, result.moved_from, !by_workload || breadth == Breadth::EveryNode);
  for (const Blockage& blockage : result.blockages) print_blockage(page, blockage);
  for (const LostPod::Cause cause : {LostPod::Cause::NoController, LostPod::Cause::JobFails})
    print_group(page, "Lost", names_of_lost(result, cause), text_of(cause));
  for (const BrokenGang& each : result.broken_gangs) {
    print_group(
        page, "Gang broken", {each.gang.group().text()},
        fmt::format(
            "it needs {}, and loses {} of its {}; {}", each.minimum, each.lost, counted(each.members, "pod"),
            each.is_whole_again ? "their replacements make it whole again" : "it stays below its minimum"));
  }
  print_group(page, "Scaled down", names_of_lost(result, LostPod::Cause::ScaledDown), {});
  print_left_data(page, result, LeftData::Type::EmptyDir, "emptyDir data lost");
  print_left_data(page, result, LeftData::Type::Ephemeral, "Ephemeral volumes lost");
  print_left_data(page, result, LeftData::Type::HostPath, "hostPath data left behind");
  print_left_data(page, result, LeftData::Type::Volume, "Volumes that no other node reaches");
}

void print_drain_flags(Page& page, const WhatIf& result) {
  if (!result.drain_flags.empty()) page.line("kubectl drain needs " + join(result.drain_flags, " "));
  for (const auto& [flag, cost] : {std::pair{"--delete-emptydir-data", "the data in emptyDir volumes"},
                                   {"--force", "the pods that have no controller"}}) {
    if (std::ranges::count(result.drain_flags, flag) > 0)
      page.line(fmt::format("{} deletes {} for good.", flag, cost), kIndent, Tone::Doubtful);
  }
}

std::string what_if_text(const WhatIf& result, Palette palette, Breadth breadth) {
  constexpr size_t kMostListedPods = 20;
  Page page(palette);
  print_consequences(page, result, breadth, result.moved_from.size() > kMostListedPods);
  page.paragraph(what_if_summary(result), 0, 0, result.is_bad_news() ? Tone::Bad : Tone::Good);
  print_drain_flags(page, result);
  print_not_judged(page, result.simulation.not_judged);
  return page.take();
}

}  // namespace berth::report
