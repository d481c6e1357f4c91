// What kubectl takes a scalar to mean. It reads YAML 1.1 and converts it to JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/document.h"
#include "input/room.h"

namespace berth::input {

struct Scalar {
  Value::Kind kind;
  std::string text;  // as Value::text() gives it
};

// A quick test that most unquoted text passes: it is none of the scalars below.
inline bool is_surely_text(std::string_view text) {
  constexpr size_t kLongestWord = 5;
  if (text.empty()) return false;
  const char first = text.front();
  if ((first >= '0' && first <= '9') || first == '+' || first == '-' || first == '.') return false;
  const char lower = static_cast<char>(first | ' ');
  const bool may_be_word =
      lower == 'n' || lower == 't' || lower == 'f' || lower == 'y' || lower == 'o' || lower == '~';
  return text.size() > kLongestWord || !may_be_word || text == "name" || text == "type";
}

// The null, boolean or number that an unquoted YAML scalar stands for; nothing if it is a string.
std::optional<Scalar> resolve_plain_scalar(std::string_view text);

// What is pasted from a web page may be indented with characters that YAML takes for part of a key.
inline bool starts_invisibly(std::string_view key) {
  return key.starts_with("\u00a0") || key.starts_with("\u200b");
}

// .inf and .nan, which JSON cannot hold.
bool is_non_finite_scalar(std::string_view text);

// The shortest JSON for a finite number. Whole numbers have no fraction: 3.0 is "3".
std::string json_number(double number);

}  // namespace berth::input
