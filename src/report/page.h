// Text for a terminal or a pipe. Whatever is written through it is shown, never obeyed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace berth {

// One step of indentation.
constexpr size_t kIndent = 2;

class Page {
 public:
  enum class Align : uint8_t { Left, Right };
  using Row = std::vector<std::string>;

  void line(std::string_view text = {}, size_t indent = 0);
  // Broken at spaces to fit kWidth, with later lines indented further by hang.
  void paragraph(std::string_view text, size_t indent = 0, size_t hang = 0);
  // Columns past the end of aligns are as the last.
  void table(const std::vector<Row>& rows, const std::vector<Align>& aligns, size_t indent = 0);

  std::string take() { return std::move(text_); }

 private:
  static constexpr size_t kWidth = 110;

  std::string text_;
};

// "a", "a and b", "a, b and c", "a, b, c and 4 more".
std::string listed(const std::vector<std::string>& names, size_t most);

}  // namespace berth
