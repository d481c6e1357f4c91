#include "report/simulate_report.h"

#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"
#include "report/pool_parts.h"

namespace berth::report {
namespace {

// Where the rows are too wide for a table, what follows a pod's name goes on lines of its own.
void print_placed_rows(Page& page, const std::vector<Page::Row>& rows) {
  if (rows.front().size() == 2 &&
      std::ranges::all_of(rows, [](const Page::Row& row) { return row.size() == 2; }))
    return page.table(rows, {Page::Align::Left});
  if (Page::fits(rows)) return page.table(rows, {Page::Align::Left});
  const Page::Row& headings = rows.front();
  for (const Page::Row& row : std::span(rows).subspan(1)) {
    if (!row.front().text.empty()) page.line(row.front().text);
    std::vector<std::string> parts;
    for (size_t i = 1; i < row.size(); ++i) {
      if (!row[i].text.empty() && row[i].text != "-")
        parts.push_back(i < headings.size() ? lower_case(headings[i].text) + " " + row[i].text : row[i].text);
    }
    page.paragraph(join(parts, " "), kIndent, kIndent);
  }
}

void print_placed(Page& page, const Simulation& simulation, const FormerNodes& former) {
  std::vector<Page::Row> rows = {former.empty() ? Page::headings({"POD", "NODE"})
                                                : Page::headings({"POD", "FROM", "TO"})};
  const bool has_devices =
      std::ranges::any_of(simulation.pods, [](const Outcome& each) { return !each.devices.empty(); });
  if (has_devices) rows.front().push_back(Page::headings({"DEVICES"}).front());
  const size_t columns = rows.front().size();
  for (const Outcome& outcome : simulation.pods) {
    if (outcome.node.empty()) continue;
    rows.push_back({outcome.pod->meta.key().text()});
    if (const Symbol* from = lookup(former, outcome.pod->meta.key()); !former.empty())
      rows.back().push_back(from != nullptr ? from->str() : "-");
    rows.back().push_back(outcome.node.str());
    if (has_devices)
      rows.back().push_back(outcome.devices.empty() ? "-" : devices_text(outcome.devices, outcome.node));
    for (const Victim& victim : outcome.victims) {
      if (rows.back().size() > columns) rows.emplace_back(columns);
      rows.back().push_back("evicts " + victim_text(victim));
    }
  }
  if (rows.size() == 1) return;
  print_placed_rows(page, rows);
  page.line();
}

// Pods that wait for the same reason are told once.
void print_unplaced(Page& page, const Simulation& simulation, bool rejected) {
  constexpr size_t kMostNames = 8;
  using Cause = std::pair<std::string_view, std::vector<std::string>>;
  std::vector<Cause> causes;
  std::map<Cause, std::vector<std::string>> pods;
  for (const Outcome& outcome : simulation.pods) {
    if (!outcome.node.empty() || outcome.rejected != rejected) continue;
    const Cause cause(outcome.message, outcome.pools ? outcome.pools->reasons : std::vector<std::string>());
    if (!pods.contains(cause)) causes.push_back(cause);
    pods[cause].push_back(outcome.pod->meta.key().text());
  }
  for (const Cause& cause : causes) {
    page.paragraph((rejected ? "Rejected: " : "Pending: ") + listed(pods[cause], kMostNames), 0, 4,
                   Tone::Bad);
    page.line(cause.first, 2);
    print_pool_reasons(page, cause.second, 2);
    page.line();
  }
}

}  // namespace

void print_outcomes(Page& page, const Simulation& simulation, const FormerNodes& former, bool lists_placed) {
  if (lists_placed) print_placed(page, simulation, former);
  print_groups(page, simulation.groups);
  if (!simulation.groups.rows.empty()) page.line();
  for (const bool rejected : {false, true}) print_unplaced(page, simulation, rejected);
  print_new_nodes(page, "This", simulation.new_nodes);
}

std::string outcome_counts(const Simulation& simulation) {
  int64_t evicted = 0;
  for (const Outcome& outcome : simulation.pods) evicted += std::ssize(outcome.victims);
  const auto rejected = std::ranges::count_if(simulation.pods, &Outcome::rejected);
  const int pending = simulation.pending();
  return fmt::format("{} placed, {} Pending{}{}", counted(std::ssize(simulation.pods) - pending, "pod"),
                     pending - rejected, rejected > 0 ? fmt::format(", {} rejected", rejected) : "",
                     evicted > 0 ? fmt::format(", {} evicted", evicted) : "");
}

std::string simulate_text(const Simulation& simulation, Palette palette) {
  Page page(palette);
  print_outcomes(page, simulation, {});
  page.line(outcome_counts(simulation) +
                (simulation.pending() > 0 ? ". berth explain gives each node's reasons." : "."),
            0, simulation.pending() > 0 ? Tone::Bad : Tone::Good);
  print_not_judged(page, simulation.not_judged);
  return page.take();
}

}  // namespace berth::report
