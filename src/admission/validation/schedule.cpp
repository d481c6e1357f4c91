// A CronJob's schedule and time zone.
#include "admission/validation/value_rules.h"
#include "base/format.h"
#include "base/text.h"
#include "base/time.h"

namespace berth::admission {
namespace {

struct CronField {
  int64_t least;
  int64_t most;
  std::string_view names;  // from least upwards
};

constexpr auto kCronFields =
    std::to_array<CronField>({{0, 59, ""},
                              {0, 23, ""},
                              {1, 31, ""},
                              {1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
                              {0, 6, "sun mon tue wed thu fri sat"}});

std::optional<int64_t> cron_number(std::string_view text, const CronField& field) {
  const std::vector<std::string_view> names = split(field.names, ' ');
  const auto name = std::ranges::find(names, lower_case(text));
  return name != names.end() ? field.least + (name - names.begin()) : parse_integer(text);
}

// Of "5", "1-5", "*/15" and the like. Empty if there is none.
std::string cron_range_fault(std::string_view text, const CronField& field) {
  const std::vector<std::string_view> parts = split(text, '/');
  const std::vector<std::string_view> ends = split(parts[0], '-');
  if (parts.size() > 2) return fmt::format("too many slashes: {}", text);
  const bool is_all = !ends.empty() && (ends[0] == "*" || ends[0] == "?");
  if (!is_all && ends.size() > 2) return fmt::format("too many hyphens: {}", text);
  std::optional<int64_t> first;
  std::optional<int64_t> last;
  if (!ends.empty()) {
    first = is_all ? field.least : cron_number(ends.front(), field);
    last = is_all ? field.most : cron_number(ends.back(), field);
  }
  const std::optional<int64_t> step = parts.size() == 2 ? parse_integer(parts[1]) : 1;
  if (!first || !last || !step) return fmt::format("failed to parse int from {}", text);
  if (*first < field.least)
    return fmt::format("beginning of range ({}) below minimum ({}): {}", *first, field.least, text);
  if (*last > field.most)
    return fmt::format("end of range ({}) above maximum ({}): {}", *last, field.most, text);
  if (*first > *last)
    return fmt::format("beginning of range ({}) beyond end of range ({}): {}", *first, *last, text);
  return *step > 0 ? "" : fmt::format("step of range should be a positive number: {}", text);
}

std::string schedule_fault(std::string text) {
  if (text.find("TZ") != std::string::npos)
    return "cannot use TZ or CRON_TZ in schedule, use timeZone field instead";
  if (text.starts_with("@every "))
    return parse_duration(text.substr(7)) ? "" : "failed to parse duration " + text;
  if (text.starts_with('@'))
    return is_listed(text, "@yearly @annually @monthly @weekly @daily @midnight @hourly")
               ? ""
               : "unrecognized descriptor: " + text;
  std::ranges::replace_if(text, [](char c) { return c >= '\t' && c <= '\r'; }, ' ');
  std::vector<std::string_view> fields = split(text, ' ');
  std::erase(fields, "");
  if (fields.size() != kCronFields.size())
    return fmt::format("expected exactly 5 fields, found {}: [{}]", fields.size(), fmt::join(fields, " "));
  for (size_t i = 0; i < fields.size(); ++i) {
    for (const std::string_view range : split(fields[i], ',')) {
      if (std::string fault = range.empty() ? "" : cron_range_fault(range, kCronFields[i]); !fault.empty())
        return fault;
    }
  }
  return {};
}

}  // namespace

void expect_schedule(const Place& place) {
  if (const std::string fault = schedule_fault(std::string(place.text())); !fault.empty())
    place.invalid(fault);
}

void expect_time_zone(const Place& place) {
  static const std::vector<std::string_view> names = split(time_zone_names(), '\n');
  const std::string_view name = place.text();
  if (name.empty()) return place.invalid("timeZone must be nil or non-empty string");
  if (lower_case(name) == "local")
    return place.invalid(
        "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones");
  if (name.starts_with('#') || std::ranges::count(names, name) == 0)
    place.invalid(fmt::format("unknown time zone {}", name));
}

}  // namespace berth::admission
