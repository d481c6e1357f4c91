#include "input/yaml/scalars.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>

namespace berth::input {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

std::string_view without_sign(std::string_view text) {
  return text.starts_with('+') || text.starts_with('-') ? text.substr(1) : text;
}

// Go's syntax: 0x1f, 0b11, 0o17, 017 and decimal.
std::optional<std::string> whole_number(std::string_view text) {
  std::string_view digits = without_sign(text);
  int base = 10;
  if (digits.size() > 1 && digits.front() == '0') {
    const char letter = static_cast<char>(digits[1] | ' ');
    base = letter == 'x' ? 16 : 8;
    if (letter == 'b') base = 2;
    digits.remove_prefix(letter == 'x' || letter == 'b' || letter == 'o' ? 2 : 1);
  }
  uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, base);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return (text.starts_with('-') && magnitude != 0 ? "-" : "") + std::to_string(magnitude);
}

std::optional<std::string> real_number(std::string_view text) {
  const std::string_view digits = without_sign(text);
  if (digits.find_first_of(".0123456789") != 0) return std::nullopt;
  double magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return json_number(text.starts_with('-') ? -magnitude : magnitude);
}

std::optional<Scalar> number(std::string_view text) {
  constexpr size_t kDigitsThatFit = 18;
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  if (text.size() <= kDigitsThatFit && (text.front() != '0' || text.size() == 1) &&
      std::ranges::all_of(text, is_digit))
    return Scalar{Value::Kind::Number, std::string(text)};
  // Addresses and uids end here.
  if (std::ranges::count(text, '.') > 1 || std::ranges::count(text, '-') > 2) return std::nullopt;
  if (text.find_first_not_of("0123456789+-._abcdefABCDEFxXoO") != std::string_view::npos) return std::nullopt;
  std::string digits(text);
  std::erase(digits, '_');
  std::optional<std::string> json = whole_number(digits);
  if (!json) json = real_number(digits);
  if (!json) return std::nullopt;
  return Scalar{Value::Kind::Number, std::move(*json)};
}

}  // namespace

std::optional<Scalar> resolve_plain_scalar(std::string_view text) {
  if (is_surely_text(text)) return std::nullopt;
  if (text.empty()) return Scalar{Value::Kind::Null, {}};
  const char first = text.front();
  if ((first >= '0' && first <= '9') || first == '+' || first == '-' || first == '.') return number(text);
  if (is_one_of(text, {"~", "null", "Null", "NULL"})) return Scalar{Value::Kind::Null, {}};
  if (is_one_of(text, {"true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON"})) {
    return Scalar{Value::Kind::Bool, "true"};
  }
  if (is_one_of(text, {"false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF"})) {
    return Scalar{Value::Kind::Bool, "false"};
  }
  return std::nullopt;
}

bool is_non_finite_scalar(std::string_view text) {
  if (!without_sign(text).starts_with('.')) return false;
  return is_one_of(without_sign(text), {".inf", ".Inf", ".INF"}) || is_one_of(text, {".nan", ".NaN", ".NAN"});
}

std::string json_number(double number) {
  if (number == 0) return "0";
  const double size = std::abs(number);
  const auto format = size < 1e-6 || size >= 1e21 ? std::chars_format::scientific : std::chars_format::fixed;
  std::array<char, 48> digits{};
  return {digits.begin(), std::to_chars(digits.begin(), digits.end(), number, format).ptr};
}

}  // namespace berth::input
