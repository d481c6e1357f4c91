// Ends an attempt at a scenario from any depth, so that a scenario reads as a straight line. It is thrown and
// caught inside this room.
#pragma once

#include "verify/room.h"

#include <cstdint>
#include <string>

namespace berth::verify {

struct Halt {
  enum class Kind : uint8_t {
    Wrong,       // the scheduler erred while every premise held
    Disturbed,   // a premise broke, and another attempt may fare better
    Impossible,  // no attempt can tell
    Aborted,     // the whole run is over
  };

  Kind kind;
  std::string reason;
};

}  // namespace berth::verify
