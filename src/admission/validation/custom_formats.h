// The formats that a CustomResourceDefinition can give a string.
#pragma once

#include <optional>
#include <string_view>

#include "admission/room.h"
#include "cel/pattern_matcher.h"

namespace berth::admission {

// Any text has a format that the API server does not know. Nothing if berth cannot tell.
std::optional<bool> has_schema_format(std::string_view text, std::string_view format,
                                      PatternMatcher& patterns);

// In nanoseconds. Besides Go's durations, the format takes "3 days" and "1w".
std::optional<int64_t> parse_schema_duration(std::string_view text);

}  // namespace berth::admission
