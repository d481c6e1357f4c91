// Calendar time as Kubernetes writes it. Reading a clock is left to those who need one.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace berth::base {

using Duration = std::chrono::microseconds;
using Time = std::chrono::sys_time<Duration>;

// RFC 3339, with any fraction and offset.
std::optional<Time> parse_time(std::string_view text);
// "2026-01-02T03:04:05Z".
std::string format_time(Time time);
// "2026-01-02T03:04:05.000006Z".
std::string format_micro_time(Time time);

// Go's syntax: "15s", "1m30s", "0.5h", "-20ms", "0".
std::optional<Duration> parse_duration(std::string_view text);
std::string format_duration(Duration duration);

}  // namespace berth::base
