// Text for a terminal or a pipe. Whatever is written through it is shown, never obeyed.
#pragma once

#include "report/room.h"

#include <string>
#include <string_view>
#include <vector>

namespace berth::report {

// One step of indentation.
constexpr size_t kIndent = 2;

enum class Breadth : uint8_t { Summary, EveryNode };

// Only a terminal gets colour and bars.
enum class Palette : uint8_t { Plain, Terminal };
// Colour only repeats what the words say.
enum class Tone : uint8_t { Plain, Strong, Faint, Good, Notable, Doubtful, Bad };

class Page {
 public:
  enum class Align : uint8_t { Left, Right };

  struct Cell {
    Cell() = default;
    Cell(std::string content, Tone colour = Tone::Plain) : text(std::move(content)), tone(colour) {}
    Cell(const char* content) : text(content) {}

    std::string text;
    Tone tone = Tone::Plain;
  };
  using Row = std::vector<Cell>;

  static constexpr size_t kTableWidth = 120;
  // Whether table() would leave these in one piece.
  static bool fits(const std::vector<Row>& rows, size_t indent = 0);

  explicit Page(Palette palette = Palette::Plain, size_t width = kWidth) : palette_(palette), width_(width) {}

  static Row headings(std::initializer_list<std::string_view> names);
  // A space and then so many columns, filled by a share from 0 to 1. Nothing on a Plain page, or with no
  // columns.
  std::string bar(double share, size_t columns) const;

  void line(std::string_view text = {}, size_t indent = 0, Tone tone = Tone::Plain);
  // Broken at spaces to fit the width, with later lines indented further by hang.
  void paragraph(std::string_view text, size_t indent = 0, size_t hang = 0, Tone tone = Tone::Plain);
  // Columns past the end of aligns are as the last. Those that would pass kTableWidth go to a table below,
  // which repeats the first.
  void table(const std::vector<Row>& rows, const std::vector<Align>& aligns, size_t indent = 0);
  // In one piece, however wide: for rows that end in free text.
  void whole_table(const std::vector<Row>& rows, const std::vector<Align>& aligns, size_t indent = 0);

  std::string take() { return std::move(text_); }

 private:
  static constexpr size_t kWidth = 110;

  void write(std::string_view text, Tone tone);
  void write_columns(const std::vector<Row>& rows, const std::vector<Align>& aligns, size_t indent,
                     const std::vector<size_t>& columns);

  Palette palette_;
  size_t width_;
  std::string text_;
};

// "a", "a and b", "a, b and c", "a, b, c and 4 more".
std::string listed(const std::vector<std::string>& names, size_t most);

}  // namespace berth::report
