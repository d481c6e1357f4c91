// The containers' logs that `kubectl cluster-info dump` prints between its lists.
#pragma once

#include <string_view>

#include "input/text_stream.h"

namespace berth {

// Whether a text starts as such a dump does, in JSON or in YAML. Other text is spared the filter's cost.
bool may_hold_logs(std::string_view start);
// Whatever the logs hold, they become empty lines. text must outlive the result.
TextStream without_logs(TextStream& text);

}  // namespace berth
