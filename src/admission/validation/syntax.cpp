#include "admission/validation/syntax.h"

#include <fmt/core.h>

#include "api/names.h"
#include "base/text.h"

namespace berth::admission {
namespace {

constexpr size_t kLongestSubdomain = 253;

constexpr std::string_view kLabelRule =
    "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start "
    "and "
    "end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is "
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
    "for "
    "validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";

std::string too_long(size_t most) { return fmt::format("must be no more than {} characters", most); }

}  // namespace

void check_dns_label(Faults& faults, const FieldPath& path, std::string_view text) {
  if (text.size() > kLongestLabel) faults.invalid(path, in_quotes(text), too_long(kLongestLabel));
  if (!is_dns_label(text))
    faults.invalid(path, in_quotes(text), is_dns_subdomain(text) ? "must not contain dots" : kLabelRule);
}

void check_dns_subdomain(Faults& faults, const FieldPath& path, std::string_view text) {
  if (text.size() > kLongestSubdomain) faults.invalid(path, in_quotes(text), too_long(kLongestSubdomain));
  if (!is_dns_subdomain(text)) faults.invalid(path, in_quotes(text), kSubdomainRule);
}

void check_qualified_name(Faults& faults, const FieldPath& path, std::string_view text) {
  if (is_qualified_name(text)) return;
  const auto refuse = [&](std::string_view part, std::string_view rule) {
    faults.invalid(path, in_quotes(text), fmt::format("{} part {}", part, rule));
  };
  const size_t slash = text.find('/');
  const std::string_view name = text.substr(slash + 1);
  if (slash != std::string_view::npos && !is_dns_subdomain(text.substr(0, slash)))
    refuse("prefix", slash == 0 ? "must be non-empty" : kSubdomainRule);
  if (slash != std::string_view::npos && slash > kLongestSubdomain)
    refuse("prefix", too_long(kLongestSubdomain));
  if (name.empty()) refuse("name", "must be non-empty");
  if (name.size() > kLongestLabel) refuse("name", too_long(kLongestLabel));
  if (!is_name_part(name)) refuse("name", kNameRule);
}

void check_label_value(Faults& faults, const FieldPath& path, std::string_view text) {
  if (text.size() > kLongestLabel) faults.invalid(path, in_quotes(text), too_long(kLongestLabel));
  if (!text.empty() && !is_name_part(text)) faults.invalid(path, in_quotes(text), kValueRule);
}

void check_labels(Faults& faults, const FieldPath& path, const Labels& labels) {
  for (const auto& [key, value] : labels) {
    check_qualified_name(faults, path, key.view());
    check_label_value(faults, path, value.view());
  }
}

std::string as_name_prefix(std::string_view prefix) {
  if (prefix.size() < 2 || !prefix.ends_with('-')) return std::string(prefix);
  return std::string(prefix.substr(0, prefix.size() - 2)) + "a";
}

}  // namespace berth::admission
