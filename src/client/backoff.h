#pragma once

#include <algorithm>

#include "base/time.h"
#include "client/room.h"

namespace berth::client {

// first, doubled for each failure after the first, up to longest.
constexpr Duration backoff(int failures, Duration first, Duration longest) {
  Duration delay = first;
  for (int each = 1; each < failures && delay < longest; ++each) delay *= 2;
  return std::min(delay, longest);
}

}  // namespace berth::client
