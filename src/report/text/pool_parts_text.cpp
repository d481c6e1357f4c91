#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "report/pool_parts.h"

namespace berth::report {

std::string node_text(const AddedNode& added) {
  std::vector<std::string> parts;
  if (const Symbol type = instance_type(*added.node); !type.empty()) parts.push_back(type.str());
  if (const Symbol zone = zone_name(*added.node); !zone.empty()) parts.push_back("zone " + zone.str());
  return added.node->meta.name.str() + (parts.empty() ? "" : fmt::format(" ({})", join(parts, ", ")));
}

void print_new_nodes(Page& page, std::string_view who, std::span<const AddedNode> nodes) {
  constexpr size_t kMostNodes = 4;
  if (nodes.empty()) return;
  std::vector<std::string> names;
  std::ranges::transform(nodes, std::back_inserter(names), node_text);
  page.paragraph(fmt::format("{} needs {}: {}.", who, added_text(nodes), listed(names, kMostNodes)), 0,
                 kIndent, Tone::Notable);
}

void print_pool_reasons(Page& page, std::span<const std::string> reasons, size_t indent) {
  for (const std::string& reason : reasons) page.paragraph("- " + reason, indent, 2);
}

void print_groups(Page& page, const GroupSums& groups) {
  constexpr size_t kMostGroups = 30;
  if (groups.rows.empty()) return;
  std::vector<GroupSum> sums = groups.rows;
  std::ranges::stable_sort(sums, std::greater(), &GroupSum::pods);
  std::vector<Page::Row> rows = {Page::headings(
      {groups.label.empty() ? "POOL" : groups.label.view(), "NODES", "NEW NODES", "PODS PLACED"})};
  for (const GroupSum& each : std::span(sums).first(std::min(kMostGroups, sums.size())))
    rows.push_back({each.name.empty() ? "(none)" : each.name.str(), std::to_string(each.nodes),
                    std::to_string(each.new_nodes), std::to_string(each.pods)});
  page.table(rows, {Page::Align::Left, Page::Align::Right});
  if (sums.size() > kMostGroups)
    page.line(fmt::format("and {} more, which -o json lists", sums.size() - kMostGroups), 0, Tone::Faint);
}

}  // namespace berth::report
