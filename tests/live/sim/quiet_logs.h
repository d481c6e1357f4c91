#pragma once

#include <cstdio>
#include <utility>

namespace berth::sim {

// Swaps the stream and not the descriptor, on which the sanitizers report.
class QuietLogs {
 public:
  QuietLogs() : loud_(std::exchange(stderr, std::fopen("/dev/null", "we"))) {}
  ~QuietLogs() { std::fclose(std::exchange(stderr, loud_)); }

 private:
  FILE* loud_;
};

}  // namespace berth::sim
