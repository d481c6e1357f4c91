#include "api/text_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/names.h"
#include "base/text.h"
#include "base/time.h"

namespace berth::api {
namespace {

constexpr size_t kLongestSubdomain = 253;

constexpr std::string_view kLabelRule =
    "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start "
    "and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is "
    "'[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
constexpr std::string_view kSubdomainRule =
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must "
    "start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is "
    R"('[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*'))";
constexpr std::string_view kNameRule =
    "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric "
    "character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is "
    "'([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
constexpr std::string_view kValueRule =
    "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must "
    "start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used "
    "for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

constexpr std::string_view k1035LabelRule =
    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic "
    "character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for "
    "validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";

std::string too_long(size_t most) { return fmt::format("must be no more than {} characters", most); }

TextFaults faults_of(std::string_view text, size_t longest, bool is_well_formed, std::string_view rule) {
  TextFaults faults;
  if (text.size() > longest) faults.push_back(too_long(longest));
  if (!is_well_formed) faults.emplace_back(rule);
  return faults;
}

}  // namespace

TextFaults dns_label_faults(std::string_view text) {
  const bool is_label = is_dns_label(text);
  return faults_of(text, kLongestLabel, is_label,
                   !is_label && is_dns_subdomain(text) ? "must not contain dots" : kLabelRule);
}

TextFaults dns_1035_label_faults(std::string_view text) {
  return faults_of(text, kLongestLabel, is_dns_label(text) && text.front() >= 'a', k1035LabelRule);
}

TextFaults dns_subdomain_faults(std::string_view text) {
  return faults_of(text, kLongestSubdomain, is_dns_subdomain(text), kSubdomainRule);
}

TextFaults qualified_name_faults(std::string_view text) {
  const size_t slash = text.find('/');
  const std::string_view name = text.substr(slash + 1);
  if (name.find('/') != std::string_view::npos)
    return {fmt::format(
        "a qualified name {} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')",
        kNameRule)};
  TextFaults faults;
  const auto add = [&](std::string_view part, const TextFaults& found) {
    for (const std::string& fault : found) faults.push_back(fmt::format("{} part {}", part, fault));
  };
  if (slash == 0) add("prefix", {"must be non-empty"});
  if (slash != 0 && slash != std::string_view::npos)
    add("prefix", dns_subdomain_faults(text.substr(0, slash)));
  if (name.empty()) add("name", {"must be non-empty"});
  add("name", faults_of(name, kLongestLabel, is_name_part(name), kNameRule));
  return faults;
}

TextFaults label_value_faults(std::string_view text) {
  return faults_of(text, kLongestLabel, text.empty() || is_name_part(text), kValueRule);
}

std::string as_name_prefix(std::string_view prefix) {
  if (prefix.size() < 2 || !prefix.ends_with('-')) return std::string(prefix);
  return std::string(prefix.substr(0, prefix.size() - 2)) + "a";
}

bool is_uuid(std::string_view text) {
  for (const size_t size : {8, 4, 4, 4, 12}) {
    if (size != 8 && text.starts_with('-')) text.remove_prefix(1);
    if (text.size() < size || text.find_first_not_of("0123456789abcdefABCDEF") < size) return false;
    text.remove_prefix(size);
  }
  return text.empty();
}

bool is_strict_base64(std::string_view text) {
  return !text.empty() && text.find_first_of("\r\n") == std::string_view::npos && from_base64(text);
}

bool is_date(std::string_view text) { return parse_time(std::string(text) + "T00:00:00Z").has_value(); }

// Any character may start the fraction, and what follows a second "t" is not looked at.
bool is_date_time(std::string_view text) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> parts = split(lower, 't');
  if (parts.size() < 2 || parts[0].size() != 10 || parts[1].size() < 9) return false;
  std::string_view rest = parts[1].substr(8);
  const size_t zone_size = rest.ends_with('z') ? 1 : 6;
  if (rest.size() < zone_size) return false;
  const std::string_view zone = zone_size == 1 ? "Z" : rest.substr(rest.size() - zone_size);
  rest.remove_suffix(zone_size);
  const bool has_good_fraction =
      rest.empty() || (rest.size() > 1 && rest.find_first_not_of("0123456789", 1) == std::string_view::npos);
  return has_good_fraction && !zone.starts_with('.') &&
         parse_time(fmt::format("{}T{}{}", parts[0], parts[1].substr(0, 8), zone));
}

std::optional<std::string> from_base64(std::string_view text) {
  constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  uint32_t bits = 0;
  size_t letters = 0;
  size_t padding = 0;
  for (const char c : text) {
    if (c == '=') ++padding;
    if (c == '=' || c == '\r' || c == '\n') continue;
    const size_t value = kLetters.find(c);
    if (padding > 0 || value == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | static_cast<uint32_t>(value);
    if (const size_t place = letters++ % 4; place > 0) bytes += static_cast<char>(bits >> (6 - 2 * place));
  }
  if (padding > 2 || (letters + padding) % 4 != 0) return std::nullopt;
  return bytes;
}

}  // namespace berth::api
