// Timestamps and durations.
#include <fmt/core.h>

#include "base/nanoseconds.h"
#include "base/text.h"
#include "base/time.h"
#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kNanosPerSecond = 1'000'000'000;

// From year 1 to year 9999.
Val checked_timestamp(const Timestamp& time) {
  const bool fits = time.seconds >= -62135596800 && time.seconds <= 253402300799;
  return fits ? Val::holding(Type::Timestamp, time) : Val::error("timestamp overflow");
}

Val to_timestamp(Call& call) {
  call.meter().work(16 * kStepsPerVisit);
  return call[0].type() == Type::Int ? checked_timestamp({call[0].integer()})
                                     : Val::of_timestamp(call[0].text());
}

Val to_duration(Call& call) {
  call.meter().work(kStepsPerVisit * call[0].text().size());
  const std::optional<int64_t> nanoseconds = parse_nanoseconds(call[0].text());
  return nanoseconds ? Val::of_duration(*nanoseconds)
                     : Val::error("type conversion error from 'string' to 'google.protobuf.Duration'");
}

Val time_to_int(Call& call) {
  return Val::of_int(call[0].type() == Type::Duration ? call[0].integer()
                                                      : call[0].held<Timestamp>().seconds);
}

Val time_to_string(Call& call) {
  call.meter().work(32 * kStepsPerVisit);
  return Val::of_string(time_text(call[0]));
}

// In seconds east of UTC, as an int.
Val zone_offset(std::string_view zone) {
  constexpr int64_t kLargest = 1'000'000;
  if (zone.empty() || zone == "UTC") return Val::of_int(0);
  const std::optional<std::string_view> rest = cut_after(zone, ':');
  if (!rest) return Val::unknown("the time zone " + go_quoted(zone.substr(0, 64)));
  int64_t minutes = 0;
  for (const auto& [digits, weight] :
       {std::pair(zone, 60), std::pair(*rest, zone.starts_with('-') ? -1 : 1)}) {
    const std::optional<int64_t> number = parse_integer(digits);
    if (!number)
      return Val::error(fmt::format("strconv.Atoi: parsing {}: invalid syntax", go_quoted(digits)));
    if (*number < -kLargest || *number > kLargest) return Val::unknown("a time zone that is years away");
    minutes += *number * weight;
  }
  return Val::of_int(60 * minutes);
}

Val timestamp_field(Call& call) {
  Val offset = call.size() == 2 ? zone_offset(call[1].text()) : Val::of_int(0);
  if (offset.is_failure()) return offset;
  const auto& time = call[0].held<Timestamp>();
  const chrono::sys_seconds local(chrono::seconds(time.seconds + offset.integer()));
  const auto day = chrono::floor<chrono::days>(local);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(local - day);
  const std::string_view field = call.name().substr(3);
  if (field == "FullYear") return Val::of_int(static_cast<int>(date.year()));
  if (field == "Month") return Val::of_int(static_cast<unsigned>(date.month()) - 1);
  if (field == "Date") return Val::of_int(static_cast<unsigned>(date.day()));
  if (field == "DayOfMonth") return Val::of_int(static_cast<unsigned>(date.day()) - 1);
  if (field == "DayOfWeek") return Val::of_int(chrono::weekday(day).c_encoding());
  if (field == "DayOfYear") return Val::of_int((day - chrono::sys_days(date.year() / 1 / 1)).count());
  if (field == "Hours") return Val::of_int(clock.hours().count());
  if (field == "Minutes") return Val::of_int(clock.minutes().count());
  return Val::of_int(field == "Seconds" ? clock.seconds().count() : time.nanos / 1'000'000);
}

template <int64_t kUnit>
Val duration_in(Call& call) {
  return Val::of_int(call[0].integer() / kUnit);
}

}  // namespace

Val Val::of_timestamp(std::string_view text) {
  constexpr size_t kHourAt = 11;
  constexpr size_t kFractionAt = 19;
  const auto refuse = [] {
    return error("type conversion error from 'string' to 'google.protobuf.Timestamp'");
  };
  // Go also takes an hour of one digit, and a comma for the point.
  std::string whole(text);
  if (whole.size() > kHourAt + 1 && whole[kHourAt + 1] == ':') whole.insert(kHourAt, "0");
  if (whole.size() <= kFractionAt) return refuse();
  std::string fraction;
  if (whole[kFractionAt] == '.' || whole[kFractionAt] == ',') {
    const size_t end = std::min(whole.find_first_not_of("0123456789", kFractionAt + 1), whole.size());
    fraction = whole.substr(kFractionAt + 1, end - kFractionAt - 1);
    if (fraction.empty()) return refuse();
    whole.erase(kFractionAt, end - kFractionAt);
  }
  fraction.resize(9, '0');
  const std::string_view zone = std::string_view(whole).substr(kFractionAt);
  const std::optional<Time> time = zone.starts_with('.') ? std::nullopt : parse_time(whole);
  if (!time || (zone != "Z" && (zone.substr(1, 2) > "24" || zone.substr(4) > "60"))) return refuse();
  return checked_timestamp({chrono::floor<chrono::seconds>(time->time_since_epoch()).count(),
                            static_cast<int32_t>(*parse_natural(fraction)),
                            static_cast<int32_t>(zone == "Z" ? 0 : zone_offset(zone).integer())});
}

Val shift_timestamp(const Timestamp& time, __int128_t nanoseconds) {
  nanoseconds += time.nanos;
  const __int128_t nanos = (nanoseconds % kNanosPerSecond + kNanosPerSecond) % kNanosPerSecond;
  return checked_timestamp({time.seconds + static_cast<int64_t>((nanoseconds - nanos) / kNanosPerSecond),
                            static_cast<int32_t>(nanos), time.offset});
}

std::string time_text(const Val& value) {
  if (value.type() == Type::Duration) {
    const int64_t whole = value.integer() / kNanosPerSecond;
    return fixed_text(static_cast<double>(whole) +
                      static_cast<double>(value.integer() % kNanosPerSecond) / 1e9) +
           "s";
  }
  const auto& time = value.held<Timestamp>();
  std::string text = format_time(Time(chrono::seconds(time.seconds + time.offset)));
  text.pop_back();
  if (time.nanos != 0) {
    text += fmt::format(".{:09}", time.nanos);
    text.erase(text.find_last_not_of('0') + 1);
  }
  const int minutes = std::abs(time.offset) / 60;
  return text + (minutes == 0
                     ? "Z"
                     : fmt::format("{}{:02}:{:02}", time.offset < 0 ? '-' : '+', minutes / 60, minutes % 60));
}

Overloads time_functions() {
  using enum Val::Type;
  Overloads all = {
      {"timestamp", kGlobal, {String}, to_timestamp},
      {"timestamp", kGlobal, {Int}, to_timestamp},
      {"duration", kGlobal, {String}, to_duration},
      {"int", kGlobal, {Timestamp}, time_to_int},
      {"int", kGlobal, {Duration}, time_to_int},
      {"string", kGlobal, {Timestamp}, time_to_string},
      {"string", kGlobal, {Duration}, time_to_string},
      {"getHours", kMember, {Duration}, duration_in<3600 * kNanosPerSecond>},
      {"getMinutes", kMember, {Duration}, duration_in<60 * kNanosPerSecond>},
      {"getSeconds", kMember, {Duration}, duration_in<kNanosPerSecond>},
      {"getMilliseconds", kMember, {Duration}, duration_in<1'000'000>},
  };
  for (const std::string_view name :
       {"getFullYear", "getMonth", "getDate", "getDayOfMonth", "getDayOfWeek", "getDayOfYear", "getHours",
        "getMinutes", "getSeconds", "getMilliseconds"}) {
    all.push_back({name, kMember, {Timestamp}, timestamp_field});
    all.push_back({name, kMember, {Timestamp, String}, timestamp_field});
  }
  return all;
}

}  // namespace berth::cel
