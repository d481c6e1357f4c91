#include "input/line_filter.h"

#include <algorithm>
#include <limits>

namespace berth {
namespace {

// A rule sees so much of a line.
constexpr size_t kLineStartBytes = 1024;

class LineFilter {
 public:
  LineFilter(TextStream& text, LineRule rule, std::string unfinished)
      : text_(text), rule_(std::move(rule)), unfinished_(std::move(unfinished)) {}

  Result<size_t> operator()(std::span<char> whole) {
    std::span<char> room = whole;
    while (!room.empty()) {
      const size_t blanks = std::min(blank_lines_, room.size());
      std::fill_n(room.begin(), blanks, '\n');
      blank_lines_ -= blanks;
      room = room.subspan(blanks);
      if (auto ready = look_ahead(); !ready) return fail(ready.error());
      if (room.empty() || (text_.window().empty() && blanking_through_.empty())) break;
      if (at_line_start_) ask_rule();
      if (blanking_through_.empty()) {
        room = room.subspan(pass_line(room));
      } else if (auto blanked = blank_some(); !blanked) {
        return fail(blanked.error());
      }
    }
    return whole.size() - room.size();
  }

 private:
  Result<> look_ahead() {
    while (!ended_ && text_.window().size() < kLineStartBytes + blanking_through_.size()) {
      const Result<bool> more = text_.extend();
      if (!more) return fail(more.error());
      ended_ = !*more;
    }
    return {};
  }

  void ask_rule() {
    const std::string_view start = text_.window().substr(0, kLineStartBytes);
    std::string_view line = start.substr(0, start.find('\n'));
    if (line.ends_with('\r')) line.remove_suffix(1);
    asked_line_ = static_cast<int>(std::min<int64_t>(line_, std::numeric_limits<int>::max()));
    blanking_through_ = rule_(line, asked_line_);
    at_line_start_ = false;
  }

  size_t pass_line(std::span<char> room) {
    const std::string_view some = text_.window().substr(0, room.size());
    const size_t end = some.find('\n');
    at_line_start_ = end != std::string_view::npos;
    const size_t count = some.copy(room.data(), at_line_start_ ? end + 1 : some.size());
    text_.consume(count);
    if (at_line_start_) ++line_;
    return count;
  }

  // What could be the start of the closing text stays in the window.
  Result<> blank_some() {
    const std::string_view window = text_.window();
    const size_t at = window.find(blanking_through_);
    const bool closes = at != std::string_view::npos;
    if (!closes && ended_) return fail(unfinished_, {text_.name(), asked_line_});
    const size_t keep = std::min(window.size(), blanking_through_.size());
    const size_t count = closes ? at + blanking_through_.size() : window.size() - keep;
    blank_lines_ = count_lines(window.substr(0, count));
    line_ += static_cast<int64_t>(blank_lines_);
    text_.consume(count);
    if (closes) blanking_through_.clear();
    return {};
  }

  TextStream& text_;
  LineRule rule_;
  std::string unfinished_;
  std::string blanking_through_;
  size_t blank_lines_ = 0;  // yet to be given out
  int64_t line_ = 1;        // of the start of the window
  int asked_line_ = 1;
  bool at_line_start_ = true;
  bool ended_ = false;
};

}  // namespace

TextStream filter_lines(TextStream& text, LineRule rule, std::string unfinished) {
  return {LineFilter(text, std::move(rule), std::move(unfinished)), text.name()};
}

}  // namespace berth
