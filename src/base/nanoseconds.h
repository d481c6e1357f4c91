// Go's durations to the nanosecond, where base/time.h has microseconds.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace berth::base {

// "15s", "1m30s", "0.5h", "-20ms", "0". Nothing past about 292 years.
std::optional<int64_t> parse_nanoseconds(std::string_view text);

}  // namespace berth::base
