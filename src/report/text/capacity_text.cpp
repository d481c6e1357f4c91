#include "report/capacity_report.h"

#include "api/workloads/operated_set.h"
#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"
#include "report/pool_parts.h"

namespace berth::report {
namespace {

// The fullest first.
void print_copy_nodes(Page& page, const Headroom& headroom) {
  constexpr size_t kMostRows = 10;
  constexpr size_t kBarColumns = 20;
  if (headroom.nodes.empty()) return;
  std::vector<std::pair<Symbol, int64_t>> nodes(headroom.nodes.begin(), headroom.nodes.end());
  std::ranges::sort(nodes, {},
                    [](const auto& entry) { return std::pair(-entry.second, entry.first.view()); });
  std::vector<Page::Row> rows = {Page::headings({"NODE", "PODS"})};
  int64_t rest = 0;
  for (const auto& [node, pods] : nodes) {
    if (rows.size() > kMostRows) {
      rest += pods;
    } else {
      rows.push_back(
          {node.str(), std::to_string(pods),
           page.bar(static_cast<double>(pods) / static_cast<double>(nodes.front().second), kBarColumns)});
    }
  }
  if (rest > 0)
    rows.push_back(
        {counted(static_cast<int64_t>(nodes.size() - kMostRows), "more node"), std::to_string(rest)});
  page.line();
  page.table(rows, {Page::Align::Left, Page::Align::Right});
}

std::string part_name(const Object& part) {
  const OperatedSet* set = operated_set(part);
  return subject_of(part) + (set != nullptr ? fmt::format(" ({})", set->name) : "");
}

void print_limit(Page& page, const Headroom& headroom) {
  if (headroom.limit == Headroom::Limit::None)
    return page.line(headroom.copies > 0 ? "berth stopped counting there, with room left."
                                         : "berth cannot tell whether any does.");
  const std::string next =
      headroom.parts.size() > 1 ? "The next pod of " + part_name(*headroom.limited_part) : "The next one";
  page.line(next + (headroom.limit == Headroom::Limit::Nodes ? " finds no room:" : " is refused:"));
  page.line(headroom.limited_by, kIndent);
  print_pool_reasons(page, headroom.pool_reasons, kIndent);
  if (headroom.more_by_preemption)
    page.line("It would preempt pods of lower priority, which this count does not do.");
}

void print_doubts(Page& page, const Headroom& headroom) {
  if (headroom.pending_first > 0)
    page.line(fmt::format("{} took room first.", counted(headroom.pending_first, "Pending pod")));
  if (headroom.exact || headroom.limit == Headroom::Limit::None) return;
  if (headroom.least != headroom.most) {
    page.line(fmt::format("The number depends on how ties are broken: {} seeds gave {} to {}.",
                          headroom.seeds, headroom.least, headroom.most));
  } else if (headroom.seeds > 1) {
    page.line(fmt::format("The number could depend on how ties are broken, but {} seeds all gave it.",
                          headroom.seeds));
  } else {
    page.line("The number could depend on how ties are broken; --seed tries another way.");
  }
}

}  // namespace

std::string capacity_summary(const Headroom& headroom) {
  const bool one = headroom.copies == 1;
  const std::string count = fmt::format(
      "{}{} more", headroom.limit == Headroom::Limit::None ? "At least " : "",
      headroom.copies == 0 && headroom.limit != Headroom::Limit::None ? "No"
                                                                      : std::to_string(headroom.copies));
  if (headroom.parts.size() == 1)
    return fmt::format("{} {} of {} {}.", count, one ? "pod" : "pods",
                       subject_of(*headroom.parts.front().object), one ? "fits" : "fit");
  std::vector<std::string> parts;
  parts.reserve(headroom.parts.size());
  for (const CopyPart& part : headroom.parts)
    parts.push_back(fmt::format("{} of {}", counted(part.pods, "pod"), part_name(*part.object)));
  return fmt::format("{} {}. A copy is {}.", count, one ? "copy fits" : "copies fit",
                     listed(parts, parts.size()));
}

std::string capacity_text(const Headroom& headroom, Palette palette) {
  Page page(palette);
  page.paragraph(capacity_summary(headroom), 0, 0, headroom.copies > 0 ? Tone::Good : Tone::Bad);
  if (!headroom.new_nodes.empty())
    page.paragraph(fmt::format("That needs {}. Before any is added, there is room for {}.",
                               added_text(headroom.new_nodes), headroom.copies_on_present));
  print_limit(page, headroom);
  print_doubts(page, headroom);
  if (!headroom.groups.rows.empty()) page.line();
  print_groups(page, headroom.groups);
  print_copy_nodes(page, headroom);
  print_not_judged(page, headroom.not_judged);
  return page.take();
}

}  // namespace berth::report
