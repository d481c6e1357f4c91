// The regular expressions of a CustomResourceDefinition, matched in time proportional to pattern times text.
#pragma once

#include <optional>
#include <string_view>

#include "admission/room.h"

namespace berth::admission {

// Whether some part of text matches. Nothing if text is not ASCII, if the pattern has flags, named or
// Unicode classes or word boundaries, or if the work would pass budget, from which it is taken.
std::optional<bool> matches_pattern(std::string_view pattern, std::string_view text, int64_t& budget);

}  // namespace berth::admission
