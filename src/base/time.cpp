#include "base/time.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/nanoseconds.h"

namespace berth::base {
namespace {

using namespace std::chrono;

constexpr std::string_view kDigits = "0123456789";

// In the pattern, 0 stands for any digit.
bool has_form(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text, pattern,
                            [](char c, char p) { return p == '0' ? c >= '0' && c <= '9' : c == p; });
}

int number(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

std::string_view take(std::string_view& text, size_t size) {
  const std::string_view head = text.substr(0, size);
  text.remove_prefix(head.size());
  return head;
}

std::string date_and_time(Time time) {
  const year_month_day date(floor<days>(time));
  const hh_mm_ss clock(floor<seconds>(time) - floor<days>(time));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

}  // namespace

std::optional<Time> parse_time(std::string_view text) {
  constexpr std::string_view kForm = "0000-00-00T00:00:00";
  const std::string_view head = take(text, kForm.size());
  if (!has_form(head, kForm)) return std::nullopt;
  const auto part = [head](size_t at) { return number(head.substr(at, 2)); };
  const year_month_day date = year(number(head.substr(0, 4))) / part(5) / part(8);
  if (!date.ok() || part(11) > 23 || part(14) > 59 || part(17) > 59) return std::nullopt;
  Time time = sys_days(date) + hours(part(11)) + minutes(part(14)) + seconds(part(17));
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    std::string fraction(take(text, text.find_first_not_of(kDigits)));
    fraction.resize(6, '0');
    time += Duration(number(fraction));
  }
  if (text == "Z") return time;
  if (!has_form(text, "+00:00") && !has_form(text, "-00:00")) return std::nullopt;
  const minutes offset = hours(number(text.substr(1, 2))) + minutes(number(text.substr(4)));
  return text.front() == '+' ? time - offset : time + offset;
}

std::string format_time(Time time) { return date_and_time(time) + "Z"; }

std::string format_micro_time(Time time) {
  return fmt::format("{}.{:06}Z", date_and_time(time), (time - floor<seconds>(time)).count());
}

std::optional<int64_t> parse_nanoseconds(std::string_view text) {
  constexpr int64_t kSecond = 1'000'000'000;
  constexpr std::array<std::pair<std::string_view, int64_t>, 8> kUnits = {{{"ns", 1},
                                                                           {"us", 1000},
                                                                           {"\u00b5s", 1000},
                                                                           {"\u03bcs", 1000},
                                                                           {"ms", 1'000'000},
                                                                           {"s", kSecond},
                                                                           {"m", 60 * kSecond},
                                                                           {"h", 3600 * kSecond}}};
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text == "0") return 0;
  if (text.empty()) return std::nullopt;
  __int128_t total = 0;
  while (!text.empty()) {
    const std::string_view whole = take(text, text.find_first_not_of(kDigits));
    const bool has_point = !take(text, text.starts_with('.') ? 1 : 0).empty();
    const std::string_view fraction =
        take(text, has_point ? text.find_first_not_of(kDigits) : 0).substr(0, 18);
    const auto* unit = std::ranges::find(kUnits, take(text, text.find_first_of("0123456789.")),
                                         [](const auto& entry) { return entry.first; });
    if (unit == kUnits.end() || (whole.empty() && fraction.empty())) return std::nullopt;
    uint64_t count = 0;
    if (std::from_chars(whole.begin(), whole.end(), count).ec == std::errc::result_out_of_range)
      return std::nullopt;
    uint64_t part = 0;
    std::from_chars(fraction.begin(), fraction.end(), part);
    // Go takes the fraction in floating point.
    const double share = static_cast<double>(unit->second) / std::pow(10.0, fraction.size());
    total += __int128_t{count} * unit->second + static_cast<int64_t>(static_cast<double>(part) * share);
    if (total > (__int128_t{1} << 63) - (negative ? 0 : 1)) return std::nullopt;
  }
  return static_cast<int64_t>(negative ? -total : total);
}

std::optional<Duration> parse_duration(std::string_view text) {
  const std::optional<int64_t> count = parse_nanoseconds(text);
  return count ? std::optional(Duration(*count / 1000 + *count % 1000 / 500)) : std::nullopt;
}

std::string format_duration(Duration duration) {
  if (duration < Duration(0)) return "-" + format_duration(-duration);
  if (duration == Duration(0)) return "0s";
  if (duration < seconds(1)) return fmt::format("{}ms", static_cast<double>(duration.count()) / 1e3);
  std::string text;
  if (duration >= hours(1)) text += fmt::format("{}h", duration / hours(1));
  if (duration >= minutes(1)) text += fmt::format("{}m", duration % hours(1) / minutes(1));
  return text + fmt::format("{}s", static_cast<double>((duration % minutes(1)).count()) / 1e6);
}

}  // namespace berth::base
