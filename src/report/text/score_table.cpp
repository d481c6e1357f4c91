#include "report/text/score_table.h"

#include "base/format.h"
#include "base/text.h"

namespace berth::report {
namespace {

using Ranking = std::vector<const NodeVerdict*>;

constexpr size_t kColumns = Summary::kTotals;

int64_t points(const NodeVerdict& node, size_t plugin) {
  return node.scores[plugin].score * node.scores[plugin].weight;
}

// The first node of each of the best totals, and the pod's present node.
Ranking worth_showing(const Ranking& ranking, size_t fitting, const Symbol& bound_to) {
  Ranking shown;
  for (const NodeVerdict* node : ranking) {
    const bool adds_news = shown.size() < 2 || node->total != shown.back()->total || fitting <= kColumns;
    if ((shown.size() < kColumns && adds_news) || node->name == bound_to) shown.push_back(node);
  }
  return shown;
}

}  // namespace

std::string lead_over(const NodeVerdict& winner, const NodeVerdict& other) {
  std::vector<std::pair<int64_t, std::string_view>> gaps;
  for (size_t i = 0; i < winner.scores.size(); ++i) {
    if (const int64_t gap = points(winner, i) - points(other, i); gap != 0)
      gaps.emplace_back(gap, winner.scores[i].plugin);
  }
  std::ranges::sort(gaps, std::greater());
  std::vector<std::string> parts;
  parts.reserve(gaps.size());
  for (const auto& [gap, plugin] : gaps) parts.push_back(fmt::format("{:+} from {}", gap, plugin));
  return fmt::format("beats {} by {}: {}", other.name, winner.total - other.total, join(parts, ", "));
}

// Plugins are rows, since their names are long and they are few.
void print_score_table(Page& page, std::span<const NodeVerdict* const> nodes) {
  std::vector<Page::Row> rows = {{"score", "weight"}};
  for (const PluginScore& part : nodes.front()->scores)
    rows.push_back({part.plugin, std::to_string(part.weight)});
  rows.push_back({"total", ""});
  for (const NodeVerdict* node : nodes) {
    rows.front().push_back(node->name.str());
    for (size_t i = 0; i < node->scores.size(); ++i) rows[i + 1].push_back(std::to_string(points(*node, i)));
    rows.back().push_back(std::to_string(node->total));
  }
  page.table(rows, {Page::Align::Left, Page::Align::Right}, kIndent);
}

std::string why_it_won(const Decision& decision, const Ranking& ranking) {
  const NodeVerdict& winner = *ranking.front();
  if (decision.by_nomination)
    return fmt::format("{} wins whatever the scores, because the pod is nominated for it.", winner.name);
  if (ranking.size() == 1 && decision.tied <= 1)
    return fmt::format("{} is the only node that fits.", winner.name);
  if (decision.tied == 1) return fmt::format("{} {}.", winner.name, lead_over(winner, *ranking[1]));
  const std::string draw = fmt::format("{} ties with {} and was drawn at random.", winner.name,
                                       counted(decision.tied - 1, "other node"));
  int seen = 0;
  const auto next = std::ranges::find_if(ranking, [&](const NodeVerdict* node) {
    return std::exchange(seen, seen + node->stands_for) >= decision.tied;
  });
  return next == ranking.end() ? draw : fmt::format("{} It {}.", draw, lead_over(winner, **next));
}

void print_scores(Page& page, const ExplainedPod& pod, Breadth breadth) {
  const Ranking ranking = rank_feasible(pod.explanation);
  const auto fitting = static_cast<size_t>(pod.explanation.feasible_count);
  const Ranking shown =
      breadth == Breadth::EveryNode ? ranking : worth_showing(ranking, fitting, pod.bound_to);
  const size_t columns = breadth == Breadth::EveryNode ? kColumns : shown.size();
  for (size_t first = 0; first < shown.size(); first += columns) {
    page.line();
    print_score_table(page, std::span(shown).subspan(first, std::min(columns, shown.size() - first)));
  }
  page.line();
  const Decision& decision = pod.explanation.decision;
  page.paragraph(pod.gang && decision.by_nomination
                     ? fmt::format("{} is its place in the plan for the whole gang.", decision.placement.node)
                     : why_it_won(decision, ranking),
                 kIndent);
  if (shown.size() < fitting) {
    page.line(fmt::format("--all-nodes shows the scores of all {} nodes that fit.", fitting), kIndent);
  }
}

}  // namespace berth::report
