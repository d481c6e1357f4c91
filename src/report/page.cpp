#include "report/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace berth {
namespace {

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text,
                               [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; });
}

}  // namespace

void Page::line(std::string_view text, size_t indent) {
  text_.append(indent, ' ');
  text_ += printable(text);
  text_ += '\n';
}

void Page::paragraph(std::string_view text, size_t indent, size_t hang) {
  while (indent + text.size() > kWidth) {
    const size_t space = text.rfind(' ', kWidth - indent);
    if (space == std::string_view::npos || space == 0) break;
    line(text.substr(0, space), indent);
    text.remove_prefix(space + 1);
    indent += std::exchange(hang, 0);
  }
  line(text, indent);
}

void Page::table(const std::vector<Row>& rows, const std::vector<Align>& aligns, size_t indent) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(printable(row[i])));
  }
  for (const Row& row : rows) {
    std::string text;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - width_of(cell), ' ');
      text += aligns[std::min(i, aligns.size() - 1)] == Align::Left ? cell + padding : padding + cell;
      text += "  ";
    }
    line(std::string_view(text).substr(0, text.find_last_not_of(' ') + 1), indent);
  }
}

std::string listed(const std::vector<std::string>& names, size_t most) {
  if (names.size() < 2) return join(names, "");
  const bool cut = names.size() > most + 1;
  const std::string last = cut ? fmt::format("{} more", names.size() - most) : names.back();
  return fmt::format("{} and {}", join(std::span(names).first(cut ? most : names.size() - 1), ", "), last);
}

}  // namespace berth
