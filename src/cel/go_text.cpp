#include "cel/go_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace berth::cel {
namespace {

bool starts_code_point(char byte) { return (byte & 0xc0) != 0x80; }

std::string shortest_text(double number, std::chars_format format) {
  std::array<char, 400> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, format).ptr};
}

}  // namespace

size_t count_code_points(std::string_view text) {
  size_t count = 0;
  for (const char byte : text) count += starts_code_point(byte) ? 1 : 0;
  return count;
}

std::optional<size_t> offset_of_code_point(std::string_view text, int64_t index) {
  if (index < 0) return std::nullopt;
  for (size_t at = 0; at < text.size(); ++at) {
    if (starts_code_point(text[at]) && index-- == 0) return at;
  }
  return index == 0 ? std::optional(text.size()) : std::nullopt;
}

std::string_view first_code_point(std::string_view text) {
  return text.substr(0, std::max<size_t>(utf8_size(text), 1));
}

bool is_utf8(std::string_view text) {
  while (const size_t size = utf8_size(text)) text.remove_prefix(size);
  return text.empty();
}

void append_code_point(std::string& text, char32_t code) {
  constexpr std::array<unsigned, 4> kLeads = {0, 0xc0, 0xe0, 0xf0};
  int rest = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>(kLeads[rest] | code >> (6 * rest));
  while (rest-- > 0) text += static_cast<char>(0x80 | (code >> (6 * rest) & 0x3f));
}

size_t find_text(std::string_view text, std::string_view wanted, size_t from) {
  if (from > text.size() || wanted.size() > text.size() - from) return std::string_view::npos;
  if (wanted.empty()) return from;
  const void* found = memmem(&text[from], text.size() - from, wanted.data(), wanted.size());
  return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

std::optional<std::string_view> cut_after(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

bool is_all_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

std::optional<uint64_t> parse_natural(std::string_view text, int base) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<double> parse_double(std::string_view text) {
  std::string lower;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool separates_digits =
        text[i] == '_' && i > 0 && i + 1 < text.size() && is_digit(text[i - 1]) && is_digit(text[i + 1]);
    if (!separates_digits) lower += text[i];
  }
  lower = lower_case(lower);
  const auto has = [&](std::string_view some) { return lower.find_first_of(some) != std::string::npos; };
  // What strtod takes, and Go does not.
  if (lower.empty() || has(" \t\n\v\f\r(") || (has("x") && !has("p")) || lower.substr(1) == "nan")
    return std::nullopt;
  char* end = nullptr;
  const double number = std::strtod(lower.c_str(), &end);
  if (end != lower.c_str() + lower.size() || (std::isinf(number) && !has("i"))) return std::nullopt;
  return number;
}

std::string double_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "+Inf" : "-Inf";
  const bool is_plain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e6);
  return is_plain ? fixed_text(number) : shortest_text(number, std::chars_format::scientific);
}

std::string fixed_text(double number) { return shortest_text(number, std::chars_format::fixed); }

std::string go_quoted(std::string_view text) {
  constexpr std::string_view kSpecial = "\a\b\f\n\r\t\v\\\"";
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::string_view character = first_code_point(text);
    const auto lead = static_cast<unsigned char>(text.front());
    if (const size_t at = kSpecial.find(text.front()); at != std::string_view::npos) {
      quoted += {'\\', "abfnrtv\\\""[at]};
    } else if (character.size() == 1) {
      quoted += lead < 0x20 || lead >= 0x7f ? fmt::format("\\x{:02x}", lead) : std::string(character);
    } else if (const uint32_t code = code_point(character); is_invisible(code) || code == 0xa0) {
      quoted += code > 0xffff ? fmt::format("\\U{:08x}", code) : fmt::format("\\u{:04x}", code);
    } else {
      quoted += character;
    }
    text.remove_prefix(character.size());
  }
  return quoted + '"';
}

std::string plain_text(const Val& value) {
  switch (value.type()) {
    case Val::Type::Bool:
      return value.integer() != 0 ? "true" : "false";
    case Val::Type::Int:
      return std::to_string(value.integer());
    case Val::Type::Uint:
      return std::to_string(value.natural());
    case Val::Type::Double:
      return double_text(value.real());
    case Val::Type::String:
    case Val::Type::TypeName:
      return std::string(value.text());
    default:
      return std::string(value.type_name());
  }
}

}  // namespace berth::cel
