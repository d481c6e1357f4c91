// Counts what the test program allocates.
#pragma once

#include <cstdint>

namespace berth {

struct Allocations {
  int64_t calls = 0;
  int64_t bytes = 0;  // in all
  int64_t held = 0;
  int64_t peak = 0;  // of held
};

// For one thread. Assign {} to start counting anew.
Allocations& allocations();

}  // namespace berth
