#include "input/bytes/line_filter.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace berth::input {
namespace {

constexpr size_t kLineEdgeBytes = 1024;

class LineFilter {
 public:
  LineFilter(TextStream& text, LineRule& rule) : text_(text), rule_(rule) {}

  Result<size_t> operator()(std::span<char> room) {
    while (ready_.size() < room.size() && !ended_) {
      if (auto taken = take_lines(); !taken) return fail(taken.error());
    }
    const size_t count = ready_.copy(room.data(), room.size());
    ready_.erase(0, count);
    return count;
  }

 private:
  // Of a line whose end has not come, so much stays in the window that the rule can be shown that end.
  Result<> take_lines() {
    const Result<bool> more = text_.extend();
    if (!more) return fail(more.error());
    ended_ = !*more;
    std::string_view rest = text_.window();
    while (!rest.empty()) {
      const size_t end = rest.find('\n');
      const bool has_break = end != std::string_view::npos;
      const bool ends = has_break || ended_;
      if (!ends && rest.size() < 2 * kLineEdgeBytes) break;
      const std::string_view part = rest.substr(0, ends ? end : rest.size() - kLineEdgeBytes);
      if (std::exchange(at_line_start_, ends)) keeps_ = rule_.keeps(part.substr(0, kLineEdgeBytes), line_);
      if (keeps_) ready_ += part;
      if (has_break) ready_ += '\n';
      rest.remove_prefix(part.size() + (has_break ? 1 : 0));
      if (!ends) break;
      if (auto passed =
              rule_.end_line(part.substr(part.size() - std::min(part.size(), kLineEdgeBytes)), line_);
          !passed)
        return passed;
      if (line_ < std::numeric_limits<int>::max()) ++line_;
    }
    text_.consume(text_.window().size() - rest.size());
    return ended_ ? rule_.end_text() : Result<>();
  }

  TextStream& text_;
  LineRule& rule_;
  std::string ready_;
  int line_ = 1;  // of the start of the window
  bool at_line_start_ = true;
  bool keeps_ = true;
  bool ended_ = false;
};

}  // namespace

TextStream filter_lines(TextStream& text, LineRule& rule) { return {LineFilter(text, rule), text.name()}; }

}  // namespace berth::input
