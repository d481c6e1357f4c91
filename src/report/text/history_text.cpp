#include "report/history_report.h"

#include <set>

#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"
#include "report/text/score_table.h"

namespace berth::report {
namespace {

using RecordOutcome = DecisionRecord::Outcome;

// What follows the pod's name.
std::string outcome_text(const DecisionRecord& record) {
  if (record.outcome == RecordOutcome::Error) return "met an error";
  if (record.by_nomination) return fmt::format("went to {}, for which it was nominated", record.node);
  const std::string nodes = counted(record.nodes, "node");
  if (record.outcome == RecordOutcome::Placed)
    return fmt::format("went to {}, and fitted {} of {}", record.node, record.feasible, nodes);
  if (record.preempted_node.empty()) return "fitted none of " + nodes;
  return fmt::format("fitted none of {}, and chose to evict {} from {}", nodes,
                     counted(record.victim_count, "pod"), record.preempted_node);
}

void print_recorded_scores(Page& page, const DecisionRecord& record) {
  std::vector<NodeVerdict> nodes;
  for (const DecisionRecord::Scored& each : record.best) {
    NodeVerdict& node = nodes.emplace_back(NodeVerdict{.name = each.node, .total = each.total()});
    for (const auto& [plugin, score, weight] : *each.scores)
      node.scores.push_back({plugin.str(), score, weight});
  }
  std::vector<const NodeVerdict*> ranking;
  ranking.reserve(nodes.size());
  for (const NodeVerdict& node : nodes) ranking.push_back(&node);
  if (!nodes.front().scores.empty()) {
    page.line();
    print_score_table(page, ranking);
  }
  page.line();
  page.paragraph(record.with_extenders ? "Extenders had a say too, which these scores and counts leave out."
                                       : why_it_won({.tied = record.tied}, ranking),
                 kIndent);
}

void print_record(Page& page, const DecisionRecord& record) {
  page.paragraph(
      fmt::format("Then, at {}: {} {}.", format_time(record.time), record.pod.text(), outcome_text(record)));
  if (!record.best.empty() && !record.by_nomination) print_recorded_scores(page, record);
  if (!record.rejections.empty()) {
    page.line();
    page.line("Where it did not fit, by each node's first failing plugin:", kIndent);
  }
  for (const DecisionRecord::Rejected& each : record.rejections)
    page.paragraph(fmt::format("- {} {} [{}]", each.nodes, each.message(), each.plugin), 2 * kIndent, 2);
  if (!record.message.empty())
    page.paragraph("The scheduler reported: " + record.message.str(), kIndent, kIndent);
}

std::string summary_of(const DecisionRecord& record) {
  std::vector<std::string> victims;
  victims.reserve(record.victims.size());
  for (const ObjectKey& victim : record.victims) victims.push_back(victim.text());
  const std::string detail = victims.empty() ? record.message.str() : join(victims, ", ");
  return outcome_text(record) + (detail.empty() ? "" : ": " + detail);
}

// The latest few, with repeats of one outcome as one line.
void print_summaries(Page& page, std::string_view title, std::span<const DecisionRecord> records,
                     bool with_uid) {
  constexpr int kMostLines = 5;
  if (records.empty()) return;
  page.line();
  page.line(title, kIndent);
  for (int lines = 0; lines < kMostLines && !records.empty(); ++lines) {
    const DecisionRecord& last = records.back();
    const std::string summary = summary_of(last);
    size_t repeats = 1;
    for (; repeats < records.size(); ++repeats) {
      const DecisionRecord& earlier = records[records.size() - repeats - 1];
      if (earlier.uid != last.uid || summary_of(earlier) != summary) break;
    }
    page.paragraph(
        fmt::format("- {}{}{}: {}", format_time(last.time), with_uid ? ", uid " + last.uid.str() : "",
                    repeats > 1 ? fmt::format(", the last of {} alike", repeats) : "", summary),
        2 * kIndent, 2);
    records = records.first(records.size() - repeats);
  }
  if (!records.empty())
    page.line(fmt::format("and {} more, which -o json shows", records.size()), 2 * kIndent);
}

// Where the cluster and the last record do not bear each other out.
std::string caveat_of(const PodHistory& history) {
  if (!history.pod) return "It is no longer in the cluster.";
  const DecisionRecord& last = history.decisions.back();
  const Symbol& node = history.pod->node_name;
  if (!node.empty() && node != last.node)
    return fmt::format("It is on {}, but the decision that put it there is not the log's last.", node);
  if (node.empty() && !last.node.empty()) return "The cluster does not show that binding.";
  return history.pod->meta.uid.empty() ? "The input gives it no uid, so it was matched by name alone." : "";
}

void print_history(Page& page, const PodHistory& history) {
  if (history.decisions.empty()) {
    page.paragraph(fmt::format("Then: the log has no decision on {}.", history.key.text()));
  } else {
    print_record(page, history.decisions.back());
    print_summaries(page, "Before that:", std::span(history.decisions).first(history.decisions.size() - 1),
                    false);
  }
  print_summaries(page, "Other pods of this name:", history.of_namesakes, true);
  if (const std::string caveat = history.decisions.empty() ? "" : caveat_of(history); !caveat.empty()) {
    page.line();
    page.paragraph(caveat, kIndent);
  }
}

}  // namespace

HistoryPrinter::HistoryPrinter(Page& page, const Explanations& explanations) : page_(page) {
  if (!explanations.histories) return;
  std::set<ObjectKey> judged;
  for (const ExplainedPod& each : explanations.pods) judged.insert(each.pod->meta.key());
  for (const PodHistory& history : *explanations.histories) {
    by_key_[history.key] = &history;
    if (!judged.contains(history.key)) unjudged_.push_back(&history);
  }
}

bool HistoryPrinter::print_unjudged() {
  for (const PodHistory* history : unjudged_) {
    if (history != unjudged_.front()) page_.line();
    print_history(page_, *history);
  }
  return !unjudged_.empty();
}

void HistoryPrinter::print_before(const ExplainedPod& pod) {
  const PodHistory* const* history = lookup(by_key_, pod.pod->meta.key());
  if (history == nullptr) return;
  print_history(page_, **history);
  page_.line();
  page_.line("Now:");
}

}  // namespace berth::report
