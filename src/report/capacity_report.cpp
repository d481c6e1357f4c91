#include "report/capacity_report.h"

#include "base/format.h"
#include "base/text.h"
#include "report/parts.h"

namespace berth {
namespace {

int64_t pods_in_a_copy(const Headroom& headroom) {
  int64_t pods = 0;
  for (const CopyPart& part : headroom.parts) pods += part.pods;
  return pods;
}

void write_copy_parts(JsonWriter& json, const Headroom& headroom) {
  json.key("workloads").open_list();
  for (const CopyPart& part : headroom.parts) {
    write_identity(json.open_map().field("kind", info(part.object->kind).name), part.object->meta);
    json.field("podsPerCopy", part.pods).field("limiting", part.object == headroom.limited_part).close_map();
  }
  json.close_list();
}

void write_shortages(JsonWriter& json, const Headroom& headroom) {
  json.key("shortages").open_list();
  for (const Shortage& each : headroom.shortages) {
    json.open_map().field("code", each.code).field("message", each.message);
    if (each.nodes > 0) json.field("nodes", each.nodes);
    json.close_map();
  }
  json.close_list();
}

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

void print_limit(Page& page, const Headroom& headroom) {
  if (headroom.limit == Headroom::Limit::None)
    return page.line("berth stopped counting there, with room left.");
  const std::string next =
      headroom.parts.size() > 1 ? "The next pod of " + subject_of(*headroom.limited_part) : "The next one";
  page.line(next + (headroom.limit == Headroom::Limit::Nodes ? " finds no room:" : " is refused:"));
  page.line(headroom.limited_by, kIndent);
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
  const std::string count =
      fmt::format("{}{} more", headroom.limit == Headroom::Limit::None ? "At least " : "",
                  headroom.copies == 0 ? "No" : std::to_string(headroom.copies));
  if (headroom.parts.size() == 1)
    return fmt::format("{} {} of {} {}.", count, one ? "pod" : "pods",
                       subject_of(*headroom.parts.front().object), one ? "fits" : "fit");
  std::vector<std::string> parts;
  parts.reserve(headroom.parts.size());
  for (const CopyPart& part : headroom.parts)
    parts.push_back(fmt::format("{} of {}", counted(part.pods, "pod"), subject_of(*part.object)));
  return fmt::format("{} {}. A copy is {}.", count, one ? "copy fits" : "copies fit",
                     listed(parts, parts.size()));
}

std::string capacity_json(const Headroom& headroom) {
  constexpr std::array<std::string_view, 4> kLimits = {"nodes", "quota", "admission", "none"};
  JsonWriter json;
  json.open_map().field("copies", headroom.copies).field("pods", headroom.copies * pods_in_a_copy(headroom));
  write_optional(json.field("limit", kLimits[static_cast<size_t>(headroom.limit)]), "limitedBy",
                 headroom.limited_by);
  write_shortages(json, headroom);
  json.field("moreByPreemption", headroom.more_by_preemption)
      .field("pendingFirst", headroom.pending_first)
      .field("exact", headroom.exact);
  if (!headroom.exact)
    json.key("range")
        .open_map()
        .field("seeds", headroom.seeds)
        .field("least", headroom.least)
        .field("most", headroom.most)
        .close_map();
  write_copy_parts(json, headroom);
  json.key("nodes").open_map();
  for (const auto& [node, pods] : headroom.nodes) json.field(node.view(), pods);
  write_not_judged(json.close_map(), headroom.not_judged);
  return json.close_map().take() + '\n';
}

std::string capacity_text(const Headroom& headroom, Palette palette) {
  Page page(palette);
  page.paragraph(capacity_summary(headroom), 0, 0, headroom.copies > 0 ? Tone::Good : Tone::Bad);
  print_limit(page, headroom);
  print_doubts(page, headroom);
  print_copy_nodes(page, headroom);
  print_not_judged(page, headroom.not_judged);
  return page.take();
}

}  // namespace berth
