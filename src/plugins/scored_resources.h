// The configured resources that a resource scorer weighs for one pod.
#pragma once

#include "cluster/usage.h"
#include "engine/plugin.h"
#include "plugins/args.h"

namespace berth {

// The vector loops work in floats, eight to an instruction. A few roundings of a percentage stay well inside
// kFloatMargin, so its whole part is Go's unless it is that near a whole number. Those few nodes get kUnsure,
// which keeps any weighted sum negative, and are then scored in the scalar form.
constexpr float kFloatMargin = 1e-4F;
constexpr int32_t kUnsure = -(1 << 20);

// Held to between 0 and 100. Floats are ordered as their bits are, and g++ makes two instructions of an
// integer clamp where it makes a tangle of masks of a float's.
inline float bounded_percent(float percent) {
  constexpr auto kFullBits = std::bit_cast<int32_t>(100.0F);
  return std::bit_cast<float>(std::min(std::max(std::bit_cast<int32_t>(percent), 0), +kFullBits));
}

// The whole part of that, or kUnsure.
inline int32_t whole_percent(float percent) {
  const auto low = static_cast<int32_t>(bounded_percent(percent - kFloatMargin));
  return low == static_cast<int32_t>(bounded_percent(percent + kFloatMargin)) ? low : kUnsure;
}

// Replaces each negative score.
void settle_unsure(std::span<int32_t> scores, LocalScorer& scorer);

class ScoredResources {
 public:
  struct Entry {
    const ResourceColumn* column;
    int64_t request;
    int32_t weight;
  };

  ScoredResources(const Usage& usage, const std::vector<WeightedResource>& configured);

  // Leaves out a scalar resource that the pod does not request, and adds the requests to the shape.
  void select(const Amounts& requests, LocalScorer::Shape& shape);
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  struct Configured {
    WeightedResource resource;
    bool only_if_requested;
  };

  const Usage& usage_;
  std::vector<Configured> configured_;
  std::vector<Entry> entries_;
};

}  // namespace berth
