#include "input/yaml/yaml_dialect.h"

#include <cstring>

namespace berth::input {
namespace {

// Unicode sets U+FDD0 aside for a program's own use. After a backslash, the second is YAML's escape for it.
constexpr std::string_view kMark = "\xef\xb7\x90";
constexpr std::string_view kEscapedMark = "uFdD0";

std::string_view mark_between(std::string_view before, char next) {
  if (next == '#') return before.ends_with("\n---") ? " " : "";
  if (next == '\'') return before.ends_with('\\') ? kEscapedMark : "";
  constexpr std::string_view kBeforeSeparator = " \n\"']}";
  const bool ends_text = before.size() > 1 && before.ends_with(':') &&
                         kBeforeSeparator.find(before[before.size() - 2]) == std::string_view::npos;
  return ends_text ? kMark : "";
}

}  // namespace

bool add_marks(std::string& text, size_t from) {
  const size_t size = text.size();
  for (size_t at = from; (at += std::strcspn(&text[at], "#',]}")) < text.size(); ++at) {
    const std::string_view mark = mark_between({text.data(), at}, text[at]);
    if (mark.empty()) continue;
    text.insert(at, mark);
    at += mark.size();
  }
  return text.size() > size;
}

std::string without_marks(std::string_view text) {
  std::string plain(text);
  for (const std::string_view mark : {kMark, kEscapedMark}) {
    std::string kept;
    size_t from = 0;
    for (size_t at = 0; (at = plain.find(mark, from)) != std::string::npos; from = at + mark.size())
      kept.append(plain, from, at - from);
    if (from > 0) plain = kept.append(plain, from);
  }
  return plain;
}

}  // namespace berth::input
