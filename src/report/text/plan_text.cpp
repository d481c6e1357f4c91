#include <algorithm>
#include <map>

#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"
#include "report/plan_report.h"

namespace berth::report {
namespace {

constexpr size_t kFewPlanRows = 10;

std::string cost_text(double cost) {
  return cost < 10 ? fmt::format("{:.3f}", cost) : fmt::format("{:.2f}", cost);
}

std::string share_text(double part, double whole) {
  return fmt::format("{:.1f}%", whole > 0 ? 100 * part / whole : 0.0);
}

std::vector<std::string> names_to(const Plan& plan, PlannedNode::Change change) {
  std::vector<std::string> names;
  for (const PlannedNode& each : plan.nodes) {
    if (each.change == change) names.push_back(each.node->meta.name.str());
  }
  return names;
}

void print_mix(Page& page, const Plan& plan) {
  std::map<std::tuple<Symbol, Symbol, Symbol, std::optional<double>>, std::array<int64_t, 3>> counts;
  for (const PlannedNode& each : plan.nodes)
    ++counts[{each.pool, instance_type(*each.node), zone_name(*each.node), each.price}].at(
        static_cast<size_t>(each.change));
  if (counts.empty()) return;
  const auto name = [](const Symbol& text) { return text.empty() ? std::string("-") : text.str(); };
  std::vector<Page::Row> rows = {Page::headings({"POOL", "TYPE", "ZONE", "KEEP", "ADD", "REMOVE"})};
  if (plan.is_priced) rows.front().push_back(Page::headings({"PRICE OF ONE"}).front());
  for (const auto& [key, changes] : counts) {
    const auto& [pool, type, zone, price] = key;
    rows.push_back({name(pool), name(type), name(zone)});
    for (const int64_t count : changes) rows.back().emplace_back(count > 0 ? std::to_string(count) : "-");
    if (plan.is_priced) rows.back().emplace_back(price ? cost_text(*price) : "-");
  }
  page.line();
  page.table(rows, {Page::Align::Left, Page::Align::Left, Page::Align::Left, Page::Align::Right});
}

void print_few(Page& page, std::string_view heading, const std::vector<std::string>& lines, Breadth breadth,
               Tone tone = Tone::Plain) {
  if (lines.empty()) return;
  const size_t shown = breadth == Breadth::EveryNode ? lines.size() : std::min(kFewPlanRows, lines.size());
  page.line();
  page.paragraph(heading, 0, 0, tone);
  for (const std::string& line : std::span(lines).first(shown)) page.paragraph(line, kIndent, kIndent);
  if (shown < lines.size())
    page.line(fmt::format("and {} more, which --all shows", lines.size() - shown), kIndent, Tone::Faint);
}

std::vector<std::string> trouble_lines(const std::vector<PodTrouble>& troubles) {
  std::vector<std::string> lines;
  lines.reserve(troubles.size());
  for (const PodTrouble& each : troubles)
    lines.push_back(fmt::format("{} ({}): {}", each.subject, counted(each.pods, "pod"), each.reason));
  return lines;
}

std::vector<std::string> staying_lines(const Plan& plan) {
  std::map<std::string_view, std::vector<std::string>> nodes;
  for (const PlannedNode& each : plan.nodes) {
    if (!each.stays_because.empty()) nodes[each.stays_because].push_back(each.node->meta.name.str());
  }
  std::vector<std::string> lines;
  lines.reserve(nodes.size());
  for (const auto& [why, names] : nodes) lines.push_back(fmt::format("{}: {}", listed(names, 2), why));
  return lines;
}

void print_order(Page& page, const Plan& plan, Breadth breadth) {
  const std::vector<std::string> removed = names_to(plan, PlannedNode::Change::Remove);
  const bool adds = !names_to(plan, PlannedNode::Change::Add).empty();
  print_few(page,
            fmt::format("{} these, then drain and delete each in turn, with {}:",
                        adds ? "Add the new nodes and cordon all of" : "Cordon all of",
                        counted(plan.evictions, "eviction")),
            removed, breadth);
  if (!plan.drain_flags.empty()) page.line("kubectl drain needs " + join(plan.drain_flags, " "));
  for (const std::string& note : plan.notes) page.paragraph(note, 0, 0, Tone::Doubtful);
}

void print_proof(Page& page, const Plan& plan) {
  constexpr auto kLosses = std::to_array<std::string_view>(
      {"", ", also after the loss of any node", ", also after the loss of any zone"});
  if (!plan.lower_bound) return;
  page.line();
  page.paragraph(fmt::format(
      "The scheduler places {}{} on these nodes under {} seeds{}{}.{}",
      plan.unplaced.empty() ? "all " : "the other ", counted(plan.pods, "pod"), plan.seeds,
      kLosses.at(static_cast<size_t>(plan.survive)), plan.exposed.empty() ? "" : ", but for those below",
      plan.holds_from_scratch ? ""
                              : " That rests on where the pods are now: placed anew, they may need more."));
  page.paragraph(fmt::format(
      "Even if pods and nodes could be cut up, the {} would be at least {}; the plan is {} above that.",
      plan.is_priced ? "price" : "size", cost_text(*plan.lower_bound),
      share_text(plan.cost - *plan.lower_bound, *plan.lower_bound)));
  for (const CostFactor& each : plan.factors)
    page.paragraph(fmt::format("- {} of the bound is because {}", cost_text(each.amount), each.cause),
                   kIndent, 2);
  if (!plan.nearest_miss.empty())
    page.paragraph("- the nearest cheaper nodes that were tried leave " + plan.nearest_miss, kIndent, 2);
  if (!plan.packed_cost) return;
  const double saved = plan.cost - *plan.packed_cost;
  page.paragraph(saved > plan.cost * 1e-3
                     ? fmt::format("A profile that packs (MostAllocated) would save {} more, or {}.",
                                   cost_text(saved), share_text(saved, plan.cost))
                     : "A profile that packs (MostAllocated) was not found to save more.");
}

}  // namespace

std::string plan_summary(const Plan& plan) {
  const auto count = [&](PlannedNode::Change change) {
    return std::ranges::count(plan.nodes, change, &PlannedNode::change);
  };
  if (!plan.is_bad_news() && count(PlannedNode::Change::Add) == std::ssize(plan.nodes))
    return fmt::format("The pods need {}, with a {} of {}.", counted(std::ssize(plan.nodes), "node"),
                       plan.is_priced ? "price" : "size", cost_text(plan.cost));
  const std::string_view lead = !plan.unplaced.empty()  ? "No plan holds every pod. The nearest: keep"
                                : !plan.exposed.empty() ? "No plan lets every pod survive. For the rest: keep"
                                                        : "Keep";
  return fmt::format("{} {}, add {} and remove {}. The {} goes from {} to {}.", lead,
                     counted(count(PlannedNode::Change::Keep), "node"), count(PlannedNode::Change::Add),
                     count(PlannedNode::Change::Remove), plan.is_priced ? "price" : "size",
                     cost_text(plan.cost_now), cost_text(plan.cost));
}

std::string plan_text(const Plan& plan, Palette palette, Breadth breadth) {
  Page page(palette);
  page.paragraph(plan_summary(plan), 0, 0, plan.is_bad_news() ? Tone::Bad : Tone::Good);
  if (!plan.is_priced)
    page.line("The settings give no prices. A size counts 1 for a core or for 8Gi, and 16 for a GPU.", 0,
              Tone::Faint);
  print_mix(page, plan);
  print_order(page, plan, breadth);
  print_few(page, "These may not be removed:", staying_lines(plan), breadth);
  print_proof(page, plan);
  print_few(page, "Not placed:", trouble_lines(plan.unplaced), breadth, Tone::Bad);
  print_few(page, "No nodes let these survive the loss:", trouble_lines(plan.exposed), breadth, Tone::Bad);
  print_not_judged(page, plan.not_judged);
  return page.take();
}

}  // namespace berth::report
