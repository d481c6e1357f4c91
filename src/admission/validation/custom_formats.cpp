#include "admission/validation/custom_formats.h"

#include <array>

#include "admission/validation/value_rules.h"
#include "api/text_rules.h"
#include "base/format.h"
#include "base/nanoseconds.h"
#include "base/text.h"
#include "cel/library/urls.h"

namespace berth::admission {
namespace {

std::optional<bool> is_host_name(std::string_view text, PatternMatcher& patterns) {
  // The API server's pattern, for ASCII. A name without dots may have one dash, after its first character.
  static const std::string kPattern =
      fmt::format(R"(^([{0}]-?[{0}]*|([{0}]([-{0}]*[{0}])?\.)+[a-zA-Z]{{2,}})$)", "a-zA-Z0-9$+<=>^`|~");
  if (std::ranges::any_of(text, [](char c) { return (c & 0x80) != 0; })) return std::nullopt;
  if (text.size() > 255 || std::ranges::any_of(split(text, '.'), [](auto part) { return part.size() > 63; }))
    return false;
  return patterns.matches(kPattern, text);
}

std::optional<int64_t> nanoseconds_in(std::string_view unit) {
  constexpr int64_t kSecond = 1'000'000'000;
  struct Unit {
    std::string_view short_names;
    std::string_view prefix;
    int64_t size;
  };
  constexpr auto kUnits = std::to_array<Unit>({{"ns", "nano", 1},
                                               {"us µs", "micro", 1000},
                                               {"ms", "milli", 1'000'000},
                                               {"s", "sec", kSecond},
                                               {"m", "min", 60 * kSecond},
                                               {"h hr", "hour", 3600 * kSecond},
                                               {"d", "day", 86400 * kSecond},
                                               {"w wk", "week", 604800 * kSecond}});
  for (const Unit& each : kUnits) {
    if (is_listed(unit, each.short_names) || unit.starts_with(each.prefix)) return each.size;
  }
  return std::nullopt;
}

}  // namespace

std::optional<bool> has_schema_format(std::string_view text, std::string_view format,
                                      PatternMatcher& patterns) {
  std::string name(format);
  std::erase(name, '-');
  if (name == "date") return is_date(text);
  if (name == "datetime") return is_date_time(text);
  if (name == "duration") return parse_schema_duration(text).has_value();
  if (name == "byte") return is_strict_base64(text);
  if (name == "uuid") return is_uuid(text);
  if (name == "uri") return !request_uri_fault(text);
  if (name == "hostname") return is_host_name(text, patterns);
  if (name == "cidr") return is_cidr(text);
  if (name == "ipv4" || name == "ipv6")
    return is_ip_address(text) && text.find(name == "ipv4" ? '.' : ':') != std::string_view::npos;
  if (is_listed(name,
                "bsonobjectid creditcard email hexcolor isbn isbn10 isbn13 k8slongname k8sshortname mac "
                "rgbcolor ssn uuid3 uuid4 uuid5"))
    return std::nullopt;
  return true;
}

// Each number that has a known unit after it counts, and all else is passed over.
std::optional<int64_t> parse_schema_duration(std::string_view text) {
  if (const std::optional<int64_t> plain = parse_nanoseconds(text)) return plain;
  const std::string lower = lower_case(text);
  std::string_view rest = lower;
  const auto take = [&](size_t size) {
    const std::string_view head = rest.substr(0, size);
    rest.remove_prefix(head.size());
    return head;
  };
  std::optional<uint64_t> total;
  while (!rest.empty()) {
    take(rest.find_first_of("0123456789"));
    const std::optional<int64_t> count = parse_integer(take(rest.find_first_not_of("0123456789")));
    take(rest.find_first_not_of(" \t\n\f\r"));
    const std::string_view unit = take(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyzµ"));
    if (!count && !unit.empty()) return std::nullopt;
    // Go lets the sum wrap.
    if (const std::optional<int64_t> size = nanoseconds_in(unit))
      total = total.value_or(0) + static_cast<uint64_t>(*count) * static_cast<uint64_t>(*size);
  }
  return total ? std::optional(static_cast<int64_t>(*total)) : std::nullopt;
}

}  // namespace berth::admission
