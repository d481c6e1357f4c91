#include "api/names.h"

#include <algorithm>

#include "base/text.h"

namespace berth::api {
namespace {

bool is_lower_or_digit(char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); }

bool is_alphanumeric(char c) { return is_lower_or_digit(c) || (c >= 'A' && c <= 'Z'); }

// Letters, with some punctuation allowed between them.
template <bool (*kIsLetter)(char), char... kInner>
bool is_word(std::string_view text) {
  return !text.empty() && kIsLetter(text.front()) && kIsLetter(text.back()) &&
         std::ranges::all_of(text, [](char c) { return kIsLetter(c) || ((c == kInner) || ...); });
}

}  // namespace

bool is_dns_label(std::string_view text) { return is_word<is_lower_or_digit, '-'>(text); }

bool is_dns_subdomain(std::string_view text) {
  if (text.find('.') == std::string_view::npos) return is_dns_label(text);
  return std::ranges::all_of(split(text, '.'), is_dns_label);
}

bool is_name_part(std::string_view text) { return is_word<is_alphanumeric, '-', '_', '.'>(text); }

bool is_qualified_name(std::string_view text) {
  const size_t slash = text.find('/');
  const std::string_view name = text.substr(slash + 1);
  return (slash == std::string_view::npos || is_dns_subdomain(text.substr(0, slash))) &&
         name.size() <= kLongestLabel && is_name_part(name);
}

}  // namespace berth::api
