// How long work tells of its progress, on its own thread. It is called often, so it must be cheap.
#pragma once

#include "simulation/room.h"

#include <cstdint>
#include <functional>
#include <string_view>

namespace berth::simulation {

// total is 0 where it is not known.
using Meter = std::function<void(std::string_view task, int64_t done, int64_t total)>;

inline void ignore_progress(std::string_view /*task*/, int64_t /*done*/, int64_t /*total*/) {}

}  // namespace berth::simulation
