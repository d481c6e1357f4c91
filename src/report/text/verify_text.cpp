#include <map>

#include "base/format.h"
#include "base/text.h"
#include "report/text/page.h"
#include "report/verify_report.h"
#include "verify/prediction.h"

namespace berth::report {
namespace {

std::string usage_text(const NodeFigures& node, const Symbol& resource) {
  const int64_t added = amount_of(node.added, resource);
  return fmt::format("{}{} of {}", amount_text(resource, amount_of(node.requested, resource)),
                     added > 0 ? " + " + amount_text(resource, added) : "",
                     amount_text(resource, amount_of(node.allocatable, resource)));
}

void print_node_figures(Page& page, std::span<const NodeFigures> nodes) {
  if (nodes.empty()) return;
  std::vector<Page::Row> rows = {{"node", "cpu", "memory", "pods", "(others' + ours)"}};
  for (const NodeFigures& node : nodes) {
    rows.push_back({node.name.str(), usage_text(node, resource::cpu()), usage_text(node, resource::memory()),
                    usage_text(node, resource::pods()),
                    node.side.empty() ? node.obstacle : "side " + node.side});
  }
  page.whole_table(rows, {Page::Align::Left}, kIndent);
}

std::string engine_word(const NodeVerdict& node) {
  std::vector<std::string> parts;
  for (const ExplainedReason& each : node.reasons) parts.push_back(each.text() + " [" + each.plugin + "]");
  if (!node.feasible()) return join(parts, "; ");
  for (const auto& [plugin, score, weight] : node.scores) {
    if (score != 0) parts.push_back(fmt::format("{} {}", plugin, score * weight));
  }
  return fmt::format("scores {}: {}", node.total, join(parts, ", "));
}

// The engine's word is left out where it says no more than that the pod fits its one node.
void print_pod_record(Page& page, const PodRecord& pod) {
  const std::string fate = pod.node.empty() ? "refused: " + pod.message : "bound to " + pod.node.str();
  const std::string requests =
      fmt::format("{} cpu, {} memory", amount_text(resource::cpu(), amount_of(pod.requests, resource::cpu())),
                  amount_text(resource::memory(), amount_of(pod.requests, resource::memory())));
  page.paragraph(fmt::format("{}{} ({}): {}{}", pod.role, pod.count > 1 ? fmt::format(" x{}", pod.count) : "",
                             requests, fate == pod.expected ? "" : "to be " + pod.expected + "; ", fate),
                 kIndent, 2 * kIndent);
  if (!pod.disturbance.empty()) page.paragraph("disturbed: " + pod.disturbance, 2 * kIndent, kIndent);
  if (pod.explanation.size() == 1 && pod.explanation.front().feasible() && !pod.node.empty()) return;
  for (const NodeVerdict& node : pod.explanation)
    page.paragraph(fmt::format("{}: {}", node.name, engine_word(node)), 2 * kIndent, kIndent);
}

// One of each reason. JSON has them all.
void print_events(Page& page, std::span<const EventRecord> events) {
  std::map<std::string_view, std::pair<int64_t, std::string_view>> by_reason;
  for (const EventRecord& event : events)
    by_reason[event.reason] = {by_reason[event.reason].first + 1, event.message};
  for (const auto& [reason, seen] : by_reason) {
    page.paragraph(fmt::format("{}{} {}", counted(seen.first, fmt::format("{} event", reason)),
                               seen.first > 1 ? ", such as:" : ":", seen.second),
                   kIndent, 2 * kIndent);
  }
}

std::string evidence_text(const ScenarioEvidence& evidence) {
  Page page;
  for (size_t i = 0; evidence.attempts.size() > 1 && i < evidence.attempts.size(); ++i)
    page.paragraph(fmt::format("attempt {} was {}", i + 1, evidence.attempts[i]), kIndent, 2 * kIndent);
  print_node_figures(page, evidence.nodes);
  for (const PodRecord& pod : evidence.pods) print_pod_record(page, pod);
  if (evidence.trials > 0) {
    page.line(fmt::format("{} telling trials in a row: luck passes at most 1 run in {:.0f}", evidence.trials,
                          1 / evidence.chance),
              kIndent);
  }
  print_events(page, evidence.events);
  return page.take();
}

}  // namespace

// The verdicts come last, where a terminal leaves them in sight.
std::string verify_text(const Verification& verification, Palette palette) {
  constexpr std::array kTones{Tone::Good, Tone::Bad, Tone::Doubtful, Tone::Faint};
  std::string text;
  Page verdicts(palette);
  for (const ScenarioResult& each : verification.scenarios) {
    const std::string verdict = fmt::format("{:<13} {}", conformance_name(each.result), each.scenario->name);
    verdicts.paragraph(each.reason.empty() ? verdict : verdict + ": " + each.reason, 0,
                       verdict.size() - each.scenario->name.size() + kIndent,
                       kTones.at(static_cast<size_t>(each.result)));
    if (const std::string evidence = evidence_text(each.evidence); !evidence.empty())
      text += fmt::format("{}: {}\n{}\n", each.scenario->name, each.scenario->summary, evidence);
  }
  std::vector<std::string> counts;
  for (const Conformance result :
       {Conformance::Passed, Conformance::Failed, Conformance::Inconclusive, Conformance::Skipped})
    counts.push_back(fmt::format("{} {}", verification.count(result), conformance_name(result)));
  verdicts.line();
  verdicts.line(fmt::format("{}: {}.", verification.scheduler_name, join(counts, ", ")));
  return text + verdicts.take();
}

std::vector<Remark> verify_remarks(const Verification& verification) {
  std::vector<Remark> remarks;
  for (const ScenarioResult& each : verification.scenarios) {
    const std::string evidence = evidence_text(each.evidence);
    Remark& remark =
        remarks.emplace_back(Remark{.level = each.result == Conformance::Passed   ? Remark::Level::Pass
                                             : each.result == Conformance::Failed ? Remark::Level::Error
                                                                                  : Remark::Level::Unknown,
                                    .rule = std::string(each.scenario->plugin),
                                    .subject = std::string(each.scenario->name),
                                    .summary = std::string(conformance_name(each.result)) +
                                               (each.reason.empty() ? "" : ": " + each.reason)});
    for (const std::string_view line : split(evidence, '\n')) {
      if (!line.empty()) remark.details.emplace_back(line);
    }
  }
  return remarks;
}

}  // namespace berth::report
