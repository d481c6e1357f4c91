#include "base/format.h"
#include "base/text.h"
#include "report/census_report.h"

namespace berth::report {
namespace {

constexpr size_t kShareBar = 8;
constexpr size_t kMostCensusRows = 30;

std::vector<const Footprint*> fullest(const std::vector<Footprint>& all, size_t most) {
  std::vector<const Footprint*> rows;
  rows.reserve(all.size());
  for (const Footprint& each : all) rows.push_back(&each);
  std::ranges::stable_sort(rows, std::greater(), &Footprint::pods);
  rows.resize(std::min(most, rows.size()));
  return rows;
}

Page::Cell share_cell(const Page& page, double share, size_t bar_width) {
  constexpr double kNearlyFull = 0.9;
  const Tone tone = share > 1 ? Tone::Bad : share >= kNearlyFull ? Tone::Doubtful : Tone::Plain;
  return {fmt::format("{:.0f}%{}", 100 * share, page.bar(share, bar_width)), tone};
}

Page::Cell pods_cell(const Page& page, const Footprint& row, const Footprint& top) {
  const double share = static_cast<double>(row.pods) / static_cast<double>(std::max<int64_t>(top.pods, 1));
  return fmt::format("{}{}", row.pods, page.bar(share, kShareBar));
}

void print_rows(Page& page, const std::vector<Page::Row>& rows, size_t all, std::string_view noun) {
  page.line();
  page.table(rows, {Page::Align::Left, Page::Align::Right});
  if (const auto hidden = static_cast<int64_t>(all + 1 - rows.size()); hidden > 0)
    page.line(fmt::format("and {} with no more pods, which --all shows", counted(hidden, noun)), 0,
              Tone::Faint);
}

void add_headings(Page::Row& headings, std::span<const Symbol> resources) {
  for (const Symbol& name : resources) headings.push_back(Page::headings({name.view()}).front());
}

// Nodes, or groups of them.
std::vector<Page::Row> place_rows(const Page& page, std::string_view heading,
                                  const std::vector<Footprint>& all, std::span<const Symbol> accelerators,
                                  size_t most, bool is_narrow) {
  std::vector<Page::Row> rows = {
      is_narrow ? Page::headings({heading, "PODS", "CPU REQ", "MEM REQ", "CPU LIM", "MEM LIM"})
                : Page::headings(
                      {heading, "PODS", "CPU REQUESTS", "MEMORY REQUESTS", "CPU LIMITS", "MEMORY LIMITS"})};
  add_headings(rows.front(), accelerators);
  const std::vector<const Footprint*> shown = fullest(all, most);
  for (const Footprint* row : shown) {
    rows.push_back({row->name.empty() ? "(none)" : row->name.str(), pods_cell(page, *row, *shown.front()),
                    share_cell(page, row->requested_share(resource::cpu()), kShareBar),
                    share_cell(page, row->requested_share(resource::memory()), kShareBar),
                    share_cell(page, row->limit_share(resource::cpu()), 0),
                    share_cell(page, row->limit_share(resource::memory()), 0)});
    for (const Symbol& name : accelerators) {
      const int64_t offered = amount_of(row->allocatable, name);
      rows.back().emplace_back(
          offered == 0 ? "-" : fmt::format("{} of {}", amount_of(row->requested, name), offered));
    }
  }
  return rows;
}

// Long names leave no room for bars, nor for whole words.
void print_places(Page& page, std::string_view heading, const std::vector<Footprint>& all,
                  std::span<const Symbol> accelerators, size_t most, bool counts_nodes = false) {
  const Page plain;
  std::vector<Page::Row> rows;
  for (const bool is_narrow : {false, true}) {
    rows = place_rows(is_narrow ? plain : page, heading, all, accelerators, most, is_narrow);
    const std::vector<const Footprint*> shown = fullest(all, most);
    for (size_t i = 0; counts_nodes && i < rows.size(); ++i)
      rows[i].insert(rows[i].begin() + 1, i == 0 ? Page::headings({"NODES"}).front()
                                                 : Page::Cell(std::to_string(shown[i - 1]->nodes)));
    if (Page::fits(rows)) break;
  }
  print_rows(page, rows, all.size(), counts_nodes ? "group" : lower_case(heading));
}

void print_namespaces(Page& page, const std::vector<Footprint>& all, std::span<const Symbol> accelerators,
                      size_t most) {
  if (all.empty()) return;
  std::vector<Page::Row> rows = {Page::headings(
      {"NAMESPACE", "PODS", "PENDING", "CPU REQUESTS", "MEMORY REQUESTS", "CPU LIMITS", "MEMORY LIMITS"})};
  add_headings(rows.front(), accelerators);
  const std::vector<const Footprint*> shown = fullest(all, most);
  for (const Footprint* row : shown) {
    rows.push_back({row->name.str(), pods_cell(page, *row, *shown.front()), std::to_string(row->pending)});
    for (const Amounts* amounts : {&row->requested, &row->limits}) {
      for (const Symbol& name : {resource::cpu(), resource::memory()})
        rows.back().emplace_back(amount_text(name, amount_of(*amounts, name)));
    }
    for (const Symbol& name : accelerators)
      rows.back().emplace_back(std::to_string(amount_of(row->requested, name)));
  }
  print_rows(page, rows, all.size(), "namespace");
}

}  // namespace

void print_census(Page& page, const Census& census, size_t most_rows) {
  const Footprint& total = census.total;
  page.paragraph(fmt::format(
      "{} on {}, and {} Pending. They request {:.0f}% of the cpu and {:.0f}% of the memory.",
      counted(total.pods, "pod"), counted(total.nodes, "node"), total.pending,
      100 * total.requested_share(resource::cpu()), 100 * total.requested_share(resource::memory())));
  const std::vector<Symbol> accelerators = census.accelerators();
  if (!census.groups.empty())
    print_places(page, census.group_label.empty() ? "POOL" : census.group_label.view(), census.groups,
                 accelerators, std::max(most_rows, kMostCensusRows), true);
  if (census.named_zones() > 0) print_places(page, "ZONE", census.zones, accelerators, most_rows);
  print_places(page, "NODE", census.nodes, accelerators, most_rows);
  print_namespaces(page, census.namespaces, accelerators, most_rows);
}

}  // namespace berth::report
