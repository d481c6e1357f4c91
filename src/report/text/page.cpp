#include "report/text/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/text.h"

namespace berth::report {
namespace {

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text,
                               [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; });
}

constexpr size_t kGap = 2;

std::vector<size_t> column_widths(const std::vector<Page::Row>& rows) {
  std::vector<size_t> widths;
  for (const Page::Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(printable(row[i].text)));
  }
  return widths;
}

}  // namespace

Page::Row Page::headings(std::initializer_list<std::string_view> names) {
  Row row;
  for (const std::string_view name : names) row.emplace_back(std::string(name), Tone::Strong);
  return row;
}

std::string Page::bar(double share, size_t columns) const {
  constexpr auto kEighths = std::to_array<std::string_view>({"·", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"});
  constexpr int64_t kFull = kEighths.size() - 1;
  if (palette_ == Palette::Plain || columns == 0) return {};
  int64_t left = std::lround(std::min(share, 1.0) * static_cast<double>(columns * kFull));
  std::string text = " ";
  for (size_t i = 0; i < columns; ++i, left -= kFull)
    text += kEighths.at(std::clamp<int64_t>(left, 0, kFull));
  return text;
}

void Page::write(std::string_view text, Tone tone) {
  constexpr auto kCodes = std::to_array<std::string_view>({"0", "1", "2", "32", "36", "33", "1;31"});
  if (palette_ == Palette::Plain || tone == Tone::Plain) {
    text_ += printable(text);
  } else {
    text_ += fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(tone)), printable(text));
  }
}

void Page::line(std::string_view text, size_t indent, Tone tone) {
  text_.append(indent, ' ');
  write(text, tone);
  text_ += '\n';
}

void Page::paragraph(std::string_view text, size_t indent, size_t hang, Tone tone) {
  while (indent + text.size() > width_) {
    const size_t space = text.rfind(' ', width_ - indent);
    if (space == std::string_view::npos || space == 0) break;
    line(text.substr(0, space), indent, tone);
    text.remove_prefix(space + 1);
    indent += std::exchange(hang, 0);
  }
  line(text, indent, tone);
}

bool Page::fits(const std::vector<Row>& rows, size_t indent) {
  const std::vector<size_t> widths = column_widths(rows);
  return indent + std::reduce(widths.begin(), widths.end()) + kGap * widths.size() <= kTableWidth + kGap;
}

void Page::table(const std::vector<Row>& rows, const std::vector<Align>& aligns, size_t indent) {
  const std::vector<size_t> widths = column_widths(rows);
  if (widths.empty()) return;
  std::vector<size_t> columns = {0};
  size_t width = indent + widths.front();
  for (size_t i = 1; i < widths.size(); ++i) {
    if (columns.size() > 1 && width + kGap + widths[i] > kTableWidth) {
      write_columns(rows, aligns, indent, std::exchange(columns, {0}));
      line();
      width = indent + widths.front();
    }
    columns.push_back(i);
    width += kGap + widths[i];
  }
  write_columns(rows, aligns, indent, columns);
}

void Page::whole_table(const std::vector<Row>& rows, const std::vector<Align>& aligns, size_t indent) {
  std::vector<size_t> columns(column_widths(rows).size());
  std::iota(columns.begin(), columns.end(), size_t{0});
  write_columns(rows, aligns, indent, columns);
}

void Page::write_columns(const std::vector<Row>& rows, const std::vector<Align>& aligns, size_t indent,
                         const std::vector<size_t>& columns) {
  const std::vector<size_t> widths = column_widths(rows);
  for (const Row& row : rows) {
    text_.append(indent, ' ');
    for (const size_t i : columns) {
      if (i >= row.size()) break;
      const size_t padding = widths[i] - width_of(printable(row[i].text));
      const size_t before = aligns[std::min(i, aligns.size() - 1)] == Align::Left ? 0 : padding;
      text_.append(before, ' ');
      write(row[i].text, row[i].tone);
      text_.append(padding - before + kGap, ' ');
    }
    text_.erase(text_.find_last_not_of(' ') + 1);
    text_ += '\n';
  }
}

std::string listed(const std::vector<std::string>& names, size_t most) {
  if (names.size() < 2) return join(names, "");
  const bool cut = names.size() > most + 1;
  const std::string last = cut ? fmt::format("{} more", names.size() - most) : names.back();
  return fmt::format("{} and {}", join(std::span(names).first(cut ? most : names.size() - 1), ", "), last);
}

}  // namespace berth::report
