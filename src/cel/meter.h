// What one evaluation may spend. Cost is cel-go's count, which decides as the API server does. But it counts
// little or nothing for some loops, comparisons and copies, so work is counted too: a step is about a byte
// read or kept. That bounds time and memory.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cel/room.h"

namespace berth::cel {

class Meter {
 public:
  // Thrown at a limit, and caught before it leaves the room.
  struct Exhausted {
    bool of_cost;
  };

  explicit Meter(int64_t cost_limit)
      : cost_limit_(std::clamp<int64_t>(cost_limit, 0, kPastAnyLimit - 1)),
        step_limit_(kFreeSteps + cost_limit_ * kStepsPerCost) {}

  void charge(uint64_t cost) {
    cost_ += static_cast<int64_t>(std::min<uint64_t>(cost, kPastAnyLimit));
    if (cost_ > cost_limit_) throw Exhausted{true};
  }
  // Call it before the work is done.
  void work(uint64_t steps) {
    if (steps <= static_cast<uint64_t>(step_limit_ - steps_)) {
      steps_ += static_cast<int64_t>(steps);
      return;
    }
    steps_ = step_limit_;
    throw Exhausted{false};
  }

  int64_t spent() const { return std::max(cost_, (steps_ - kFreeSteps) / kStepsPerCost); }

 private:
  static constexpr int64_t kStepsPerCost = 64;
  static constexpr int64_t kFreeSteps = 4096;
  static constexpr int64_t kPastAnyLimit = int64_t{1} << 40;

  int64_t cost_limit_;
  int64_t step_limit_;
  int64_t cost_ = 0;
  int64_t steps_ = 0;
};

// To visit one node of an expression or one value.
constexpr uint64_t kStepsPerVisit = 8;

}  // namespace berth::cel
