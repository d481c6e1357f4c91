// What this process uses of the machine, read from the kernel. Safe on any thread.
#pragma once

#include "live/room.h"

#include <string_view>
#include <vector>

namespace berth::live {

struct ProcessFigure {
  // The name that Prometheus' client libraries give it.
  std::string_view name;
  std::string_view help;
  double value = 0;
};

// A figure that the kernel does not give is left out.
std::vector<ProcessFigure> process_usage();

}  // namespace berth::live
