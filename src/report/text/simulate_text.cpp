#include "report/simulate_report.h"

#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"

namespace berth::report {
namespace {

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
  page.table(rows, {Page::Align::Left});
  page.line();
}

// Pods that wait for the same reason are told once.
void print_unplaced(Page& page, const Simulation& simulation, bool rejected) {
  constexpr size_t kMostNames = 8;
  std::vector<std::string_view> messages;
  Map<std::string_view, std::vector<std::string>> pods;
  for (const Outcome& outcome : simulation.pods) {
    if (!outcome.node.empty() || outcome.rejected != rejected) continue;
    if (!pods.contains(outcome.message)) messages.emplace_back(outcome.message);
    pods[outcome.message].push_back(outcome.pod->meta.key().text());
  }
  for (const std::string_view message : messages) {
    page.paragraph((rejected ? "Rejected: " : "Pending: ") + listed(pods[message], kMostNames), 0, 4,
                   Tone::Bad);
    page.line(message, 2);
    page.line();
  }
}

}  // namespace

void print_outcomes(Page& page, const Simulation& simulation, const FormerNodes& former) {
  print_placed(page, simulation, former);
  for (const bool rejected : {false, true}) print_unplaced(page, simulation, rejected);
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
