// One line on standard error, if that is a terminal, once work has gone on for a while. Whatever is printed
// next wipes it, and so does a signal that ends the process.
#pragma once

#include <chrono>

#include "cli/room.h"
#include "simulation/meter.h"

namespace berth::cli {

class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(std::string_view task, int64_t done, int64_t total);
  // Valid for as long as this is.
  Meter meter() { return std::bind_front(&ProgressBar::show, this); }

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  Clock::time_point next_draw_;
};

}  // namespace berth::cli
