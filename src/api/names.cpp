#include "api/names.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace berth::api {
namespace {

constexpr bool is_lower_or_digit(char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); }

constexpr bool is_alphanumeric(char c) { return is_lower_or_digit(c) || (c >= 'A' && c <= 'Z'); }

// Letters, with some punctuation allowed between them.
template <bool (*kIsLetter)(char), char... kInner>
bool is_word(std::string_view text) {
  static constexpr auto kAllowed = [] {
    std::array<bool, 256> allowed{};
    for (char c = 0; c < 127; ++c) allowed[static_cast<uint8_t>(c)] = kIsLetter(c) || ((c == kInner) || ...);
    return allowed;
  }();
  return !text.empty() && kIsLetter(text.front()) && kIsLetter(text.back()) &&
         std::ranges::all_of(text, [](char c) { return kAllowed[static_cast<uint8_t>(c)]; });
}

}  // namespace

bool is_dns_label(std::string_view text) { return is_word<is_lower_or_digit, '-'>(text); }

bool is_dns_subdomain(std::string_view text) {
  if (is_dns_label(text)) return true;
  return !text.empty() && std::ranges::all_of(split(text, '.'), is_dns_label);
}

bool is_name_part(std::string_view text) { return is_word<is_alphanumeric, '-', '_', '.'>(text); }

bool is_qualified_name(std::string_view text) {
  const size_t slash = text.find('/');
  const std::string_view name = text.substr(slash + 1);
  return (slash == std::string_view::npos || is_dns_subdomain(text.substr(0, slash))) &&
         name.size() <= kLongestLabel && is_name_part(name);
}

}  // namespace berth::api
