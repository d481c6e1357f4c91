// What every fuzz target shares. scripts/fuzz runs them.
#pragma once

#include "support/rooms.h"

#include <string_view>

namespace berth {

// Each target defines this.
void fuzz(std::string_view input);

// These end the program, and so report the input, unless the property holds.
void require(bool holds, std::string_view property);
void require_same(std::string_view found, std::string_view expected, std::string_view property);

}  // namespace berth
