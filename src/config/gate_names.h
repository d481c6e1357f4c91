// The feature gates that berth accepts, by what they mean for it.
#pragma once

#include "config/room.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace berth::config {

enum class GateEffect : uint8_t {
  Switch,     // off unless it is turned on
  AlwaysOn,   // berth has the behaviour, and cannot turn it off
  Lacking,    // berth does not have the behaviour
  Unrelated,  // it bears on no placement
};

std::vector<std::string_view> gate_names(GateEffect effect);

}  // namespace berth::config
