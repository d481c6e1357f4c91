#include "report/simulate_report.h"

#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"

namespace berth {
namespace {

void print_placed(Page& page, const Simulation& simulation) {
  std::vector<Page::Row> rows = {{"POD", "NODE"}};
  for (const Outcome& outcome : simulation.pods) {
    if (outcome.node.empty()) continue;
    rows.push_back({outcome.pod->meta.key().text(), outcome.node.str()});
    for (const Victim& victim : outcome.victims) {
      if (rows.back().size() > 2) rows.push_back({"", ""});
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
    page.paragraph((rejected ? "Rejected: " : "Pending: ") + listed(pods[message], kMostNames), 0, 4);
    page.line(message, 2);
    page.line();
  }
}

}  // namespace

std::string simulate_json(const Simulation& simulation, const Timing& timing) {
  JsonWriter json;
  json.open_map().key("pods").open_list();
  for (const Outcome& outcome : simulation.pods) {
    write_identity(json.open_map(), outcome.pod->meta);
    json.field("verdict", outcome.rejected       ? "rejected"
                          : outcome.node.empty() ? "unschedulable"
                                                 : "schedulable");
    write_optional(json, "node", outcome.node.view());
    write_optional(json, "message", outcome.message);
    write_preemption(json, outcome.node, outcome.victims);
    json.close_map();
  }
  write_not_judged(json.close_list(), simulation.not_judged);
  json.key("timing")
      .open_map()
      .field("loadSeconds", timing.load_seconds)
      .field("admitSeconds", timing.admit_seconds)
      .field("scheduleSeconds", timing.schedule_seconds);
  return json.close_map().close_map().take() + '\n';
}

std::string simulate_text(const Simulation& simulation) {
  Page page;
  print_placed(page, simulation);
  for (const bool rejected : {false, true}) print_unplaced(page, simulation, rejected);
  int64_t evicted = 0;
  for (const Outcome& outcome : simulation.pods) evicted += std::ssize(outcome.victims);
  const auto rejected = std::ranges::count_if(simulation.pods, &Outcome::rejected);
  const int pending = simulation.pending();
  page.line(fmt::format("{} placed, {} Pending{}{}.{}", counted(std::ssize(simulation.pods) - pending, "pod"),
                        pending - rejected, rejected > 0 ? fmt::format(", {} rejected", rejected) : "",
                        evicted > 0 ? fmt::format(", {} evicted", evicted) : "",
                        pending > 0 ? " berth explain gives each node's reasons." : ""));
  print_not_judged(page, simulation.not_judged);
  return page.take();
}

}  // namespace berth
