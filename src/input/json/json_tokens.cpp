#include "input/json/json_tokens.h"

#include <fmt/core.h>

#include <algorithm>

#include "input/limits.h"
#include "input/remedies.h"

namespace berth::input {
namespace {

// Each step returns false once there is a fault.
class Scanner {
 public:
  Scanner(std::string_view text, int line) : rest_(text), line_(line) {}

  JsonTokens scan() && {
    skip_space();
    if (value(line_, 0) && !rest_.empty()) stop("there is more text after the value");
    return std::move(tokens_);
  }

 private:
  bool value(int line, int depth) {
    tokens_.value_lines.push_back(line);
    if (!rest_.starts_with('{') && !rest_.starts_with('[')) return scalar();
    if (depth >= kMaxNesting) return stop(fmt::format("it is nested more than {} deep", kMaxNesting));
    const bool is_map = rest_.starts_with('{');
    const char closer = is_map ? '}' : ']';
    advance(1);
    if (take(closer)) return true;
    while (is_map ? member(depth + 1) : value(line_, depth + 1)) {
      if (take(closer)) return true;
      const int comma_line = line_;
      if (!take(',')) return expected(fmt::format("',' or '{}'", closer));
      if (rest_.starts_with(closer)) {
        line_ = comma_line;
        return stop(fmt::format("there is a comma before '{}'", closer));
      }
    }
    return false;
  }

  bool member(int depth) {
    const int line = line_;
    if (!rest_.starts_with('"')) return expected("a key in double quotes");
    if (!scalar()) return false;
    return take(':') ? value(line, depth) : expected("':' after the key");
  }

  bool scalar() {
    const bool quoted = rest_.starts_with('"');
    const size_t end = quoted ? end_of_json_string(rest_, 1) : rest_.find_first_of(" \t\r\n,:[]{}\"");
    const std::string_view text = rest_.substr(0, end);
    if (text.empty()) return expected("a value");
    if (quoted && text.find('\n') != std::string_view::npos) return stop("a string has no closing quote");
    if (quoted && end == std::string_view::npos)
      return stop("the text ends inside a string; is it cut short?");
    tokens_.scalars.push_back({text, line_});
    advance(text.size());
    return true;
  }

  bool take(char punctuation) {
    if (!rest_.starts_with(punctuation)) return false;
    advance(1);
    return true;
  }

  void advance(size_t bytes) {
    rest_.remove_prefix(bytes);
    skip_space();
  }

  // The end of the text counts as the last line that has something on it.
  void skip_space() {
    const std::string_view space = rest_.substr(0, rest_.find_first_not_of(" \t\r\n"));
    rest_.remove_prefix(space.size());
    if (!rest_.empty()) line_ += static_cast<int>(std::ranges::count(space, '\n'));
  }

  bool expected(std::string_view what) {
    return stop(rest_.empty() ? "the text ends too soon; is it cut short?"
                              : fmt::format("expected {}", what));
  }

  bool stop(std::string_view cause) {
    const std::string_view remedy = rest_.starts_with("//") ? remedy_for_line("//") : "";
    tokens_.fault = syntax_error("JSON", fmt::format("{}{}", cause, remedy), line_);
    return false;
  }

  std::string_view rest_;
  int line_;
  JsonTokens tokens_;
};

}  // namespace

JsonTokens scan_json(std::string_view text, int first_line) { return Scanner(text, first_line).scan(); }

bool has_too_many_values(std::string_view json) {
  if (json.size() < 2 * kMaxObjectValues) return false;
  size_t values = 0;
  for (size_t at = 0; at < json.size() && values < kMaxObjectValues;) {
    const char byte = json[at++];
    if (byte == '"') at = end_of_json_string(json, at);
    if (byte == ',' || byte == '[' || byte == '{') ++values;
  }
  return values >= kMaxObjectValues;
}

size_t end_of_json_string(std::string_view text, size_t content) {
  for (size_t i = content; i < text.size(); ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return std::string_view::npos;
}

}  // namespace berth::input
