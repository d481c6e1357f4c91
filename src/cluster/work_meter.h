// Counts the work that follows the size of a pod times the size of the cluster, and ends what takes too much.
// A step is about ten nanoseconds, or two bytes that stay in a cache. For one thread.
#pragma once

#include "cluster/room.h"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace berth::cluster {

struct OutOfSteps : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class WorkMeter {
 public:
  // While it lasts, spend() throws OutOfSteps once so many more steps have been taken. Budgets may nest.
  class Budget {
   public:
    Budget(WorkMeter& meter, uint64_t steps)
        : meter_(meter),
          start_(meter.steps_),
          steps_(steps),
          outer_limit_(std::exchange(meter.limit_, std::min(meter.limit_, start_ + steps))) {}
    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;
    ~Budget() { meter_.limit_ = outer_limit_; }

    uint64_t used() const { return meter_.steps_ - start_; }
    // If not, an OutOfSteps belongs to a budget further out.
    bool is_spent() const { return used() > steps_; }

   private:
    WorkMeter& meter_;
    uint64_t start_;
    uint64_t steps_;
    uint64_t outer_limit_;
  };

  // Sets all budgets aside while it lasts.
  class Unlimited {
   public:
    explicit Unlimited(WorkMeter& meter) : meter_(meter), limit_(std::exchange(meter.limit_, UINT64_MAX)) {}
    Unlimited(const Unlimited&) = delete;
    Unlimited& operator=(const Unlimited&) = delete;
    ~Unlimited() { meter_.limit_ = limit_; }

   private:
    WorkMeter& meter_;
    uint64_t limit_;
  };

  // Call it only where an exception leaves every cache whole.
  void spend(uint64_t steps) {
    if ((steps_ += steps) > limit_) throw OutOfSteps("the budget for this work is spent");
  }
  // For work that cannot stop halfway, such as a change to the cluster.
  void count(uint64_t steps) { steps_ += steps; }
  uint64_t steps() const { return steps_; }
  // As spend(). These are also added up apart, since they follow no count of pods or nodes.
  void spend_on_policies(uint64_t steps) {
    policy_steps_ += steps;
    spend(steps);
  }
  uint64_t policy_steps() const { return policy_steps_; }

  // One command may ask for any number of heavy pods. The steps that they take beyond what an ordinary pod
  // might are added up, and past this limit spend_excess() throws.
  void limit_excess(uint64_t steps) { most_excess_ = steps; }
  void spend_excess(uint64_t taken, uint64_t ordinary) {
    if ((excess_ += std::max(taken, ordinary) - ordinary) <= most_excess_) return;
    throw OutOfSteps(
        "the pods are too large, for so many of them: judging them takes more than the limit of " +
        std::to_string(most_excess_) + " steps");
  }

 private:
  uint64_t excess_ = 0;
  uint64_t most_excess_ = UINT64_MAX;
  uint64_t steps_ = 0;
  uint64_t policy_steps_ = 0;
  uint64_t limit_ = UINT64_MAX;
};

}  // namespace berth::cluster
