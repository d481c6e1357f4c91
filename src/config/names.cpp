#include "config/names.h"

#include <algorithm>

#include "base/text.h"

namespace berth {
namespace {

bool is_lower_or_digit(char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); }
bool is_alphanumeric(char c) { return is_lower_or_digit(c) || (c >= 'A' && c <= 'Z'); }

bool is_word(std::string_view text, bool (*is_letter)(char), std::string_view inner) {
  return !text.empty() && is_letter(text.front()) && is_letter(text.back()) &&
         std::ranges::all_of(text,
                             [&](char c) { return is_letter(c) || inner.find(c) != std::string_view::npos; });
}

bool is_dns_name(std::string_view name) {
  constexpr size_t kLongest = 253;
  return !name.empty() && name.size() <= kLongest &&
         std::ranges::all_of(split(name, '.'),
                             [](std::string_view label) { return is_word(label, is_lower_or_digit, "-"); });
}

}  // namespace

bool is_qualified_name(std::string_view name) {
  constexpr size_t kLongest = 63;
  if (const size_t slash = name.find('/'); slash != std::string_view::npos) {
    if (!is_dns_name(name.substr(0, slash))) return false;
    name.remove_prefix(slash + 1);
  }
  return name.size() <= kLongest && is_word(name, is_alphanumeric, "-_.");
}

}  // namespace berth
