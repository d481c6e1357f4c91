// Where decision records go to be kept. It is used on one thread, which it may block.
#pragma once

#include <optional>
#include <string_view>

#include "base/error.h"
#include "live/room.h"

namespace berth::live {

class LineLog {
 public:
  struct Appended {
    size_t lines = 0;  // the first ones, whole
    std::optional<Error> problem;
  };

  virtual ~LineLog() = default;

  // Each line ends in a newline. A failure must not spoil the lines of a later call.
  virtual Appended append(std::string_view lines) = 0;
};

}  // namespace berth::live
