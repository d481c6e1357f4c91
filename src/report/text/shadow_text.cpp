#include "base/format.h"
#include "base/text.h"
#include "report/shadow_report.h"
#include "report/text/score_table.h"

namespace berth::report {
namespace {

constexpr size_t kDifferencesShown = 10;

std::string whole_seconds(Duration duration) {
  return format_duration(std::chrono::floor<std::chrono::seconds>(duration));
}

// The latest few, and of broken rules that many for each.
void print_shadow_differences(Page& page, const ShadowFindings& findings, ShadowVerdict verdict,
                              std::string_view title, int64_t total) {
  if (total == 0) return;
  std::map<std::string_view, size_t> by_rule;
  std::vector<const ShadowDifference*> shown;
  for (auto each = findings.differences.rbegin(); each != findings.differences.rend(); ++each) {
    const std::vector<ExplainedReason>& reasons = each->bound.reasons;
    const std::string_view rule = reasons.empty() ? std::string_view() : reasons.front().plugin;
    if (each->verdict == verdict && by_rule[rule]++ < kDifferencesShown) shown.push_back(&*each);
  }
  std::ranges::reverse(shown);
  page.line(title, 0, Tone::Strong);
  for (const ShadowDifference* each : shown) page.paragraph(shadow_difference_text(*each), kIndent, kIndent);
  if (total > std::ssize(shown))
    page.line(fmt::format("and {} before these", total - std::ssize(shown)), kIndent, Tone::Faint);
  page.line();
}

void print_shadow_counts(Page& page, const ShadowCounts& counts) {
  std::vector<Page::Row> rows;
  const auto add = [&](std::string name, int64_t count, Tone tone, std::string_view meaning) {
    const double share = static_cast<double>(count) / static_cast<double>(counts.bindings());
    rows.push_back({{std::move(name), count > 0 ? tone : Tone::Plain},
                    std::to_string(count),
                    fmt::format("{:.1f}%", 100 * share),
                    {std::string(meaning), Tone::Faint}});
  };
  add("agreed", counts.agreed, Tone::Good, "berth's choice, or one that ties");
  add("outscored", counts.outscored, Tone::Notable, "feasible, but berth knows a better node");
  add("infeasible", counts.infeasible, Tone::Bad, "it broke a rule of berth's");
  for (const auto& [plugin, count] : counts.broken_rules) add("", count, Tone::Plain, plugin);
  add("unsure", counts.unsure(), Tone::Doubtful, "it differs, but the scheduler may have seen another state");
  for (size_t i = 0; i < counts.doubts.size(); ++i) {
    if (counts.doubts.at(i) > 0)
      add("", counts.doubts.at(i), Tone::Plain, shadow_doubt_text(static_cast<ShadowDoubt>(i)));
  }
  page.table(rows, {Page::Align::Left, Page::Align::Right, Page::Align::Right, Page::Align::Left}, kIndent);
}

}  // namespace

std::string_view shadow_doubt_text(ShadowDoubt doubt) {
  constexpr std::array<std::string_view, kShadowDoubtNames.size()> kTexts{
      "other pods came, went or were decided at about the same time",
      "a node came, went or changed at about the same time",
      "a volume, claim, device or namespace changed at about the same time",
      "it may have been decided while berth was not watching",
      "an extender had a say, or berth could not read or judge it in time"};
  return kTexts.at(static_cast<size_t>(doubt));
}

std::string shadow_counts_text(const ShadowCounts& counts) {
  return fmt::format("{} agreed, {} outscored, {} infeasible, {} unsure, {} left Pending", counts.agreed,
                     counts.outscored, counts.infeasible, counts.unsure(), counts.left_pending);
}

std::string shadow_difference_text(const ShadowDifference& difference) {
  const std::string pod = difference.pod.text();
  const NodeVerdict& bound = difference.bound;
  if (difference.verdict == ShadowVerdict::LeftPendingButFits) {
    return fmt::format("{} was left Pending, but fits {}. The scheduler says: {}", pod,
                       difference.preferred.name, difference.message);
  }
  if (difference.verdict == ShadowVerdict::Outscored)
    return fmt::format("{} went to {}, but {} {}", pod, bound.name, difference.preferred.name,
                       lead_over(difference.preferred, bound));
  std::vector<std::string> rules;
  for (const ExplainedReason& each : bound.reasons) rules.push_back(each.text() + " [" + each.plugin + "]");
  return fmt::format("{} went to {}: {}", pod, bound.name, join(rules, "; "));
}

std::string shadow_summary(const ShadowFindings& findings) {
  const ShadowCounts& counts = findings.counts;
  if (counts.bindings() == 0) return "No binding was seen, so nothing was compared.";
  const std::string bindings = counted(counts.bindings(), "binding");
  if (counts.infeasible > 0)
    return fmt::format("{} of {} broke a rule of berth's.", counts.infeasible, bindings);
  return fmt::format("No broken rule was found in {}.", bindings);
}

// The counts come last, where a terminal leaves them in sight.
std::string shadow_text(const ShadowFindings& findings, Palette palette) {
  using enum ShadowVerdict;
  const ShadowCounts& counts = findings.counts;
  Page page(palette);
  print_shadow_differences(page, findings, Outscored, "Outscored", counts.outscored);
  print_shadow_differences(page, findings, LeftPendingButFits, "Left Pending", counts.left_pending);
  print_shadow_differences(page, findings, Infeasible, "Broken rules", counts.infeasible);
  page.paragraph(fmt::format("{} of {} in {}", counted(counts.bindings(), "binding"),
                             join(findings.scheduler_names, ", "), whole_seconds(findings.watched)),
                 0, 0, Tone::Strong);
  if (counts.bindings() > 0) print_shadow_counts(page, counts);
  page.line();
  if (counts.other_schedulers > 0) {
    page.paragraph(fmt::format("Not compared: {} of other schedulers. Give their profiles with --config.",
                               counted(counts.other_schedulers, "binding")));
  }
  if (findings.interrupted >= std::chrono::seconds(1))
    page.line(fmt::format("A watch was down for {}.", whole_seconds(findings.interrupted)), 0,
              Tone::Doubtful);
  if (counts.left_pending > 0) {
    page.line(fmt::format("berth could place {} left Pending.", counted(counts.left_pending, "pod")), 0,
              Tone::Notable);
  }
  page.line(shadow_summary(findings), 0,
            counts.infeasible > 0   ? Tone::Bad
            : counts.bindings() > 0 ? Tone::Good
                                    : Tone::Doubtful);
  return page.take();
}

}  // namespace berth::report
