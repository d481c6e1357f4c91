// The configured resources that a resource scorer weighs for one pod.
#pragma once

#include "cluster/usage.h"
#include "engine/plugin.h"
#include "plugins/args.h"

namespace berth {

// The vector loops work in floats, eight to an instruction. A few roundings of a percentage stay well inside
// kFloatMargin, so its whole part is Go's unless it is that near a whole number. Those few nodes get a
// negative score, which keeps any weighted sum negative, and are then scored in the scalar form.
constexpr int kFractionBits = 13;
constexpr float kFloatMargin = 1.0F / (1 << kFractionBits);
constexpr int32_t kUnsure = -(1 << 20);

// For bounds that are not negative. Floats are ordered as their bits are, and g++ makes two instructions of
// an integer clamp where it makes a tangle of masks of a float's.
inline float clamp_by_bits(float value, float low, float high) {
  return std::bit_cast<float>(std::min(std::max(std::bit_cast<int32_t>(value), std::bit_cast<int32_t>(low)),
                                       std::bit_cast<int32_t>(high)));
}

// The whole part of a percentage that has kFloatMargin added and is between 0 and 101; or about kUnsure.
inline int32_t whole_part(float raised) {
  const auto fixed = static_cast<int32_t>(raised * (1 << kFractionBits));
  const int32_t near_whole = ((fixed & ((1 << kFractionBits) - 1)) - 2) & kUnsure;
  return (fixed >> kFractionBits) | near_whole;
}

// The same of any percentage, held to between 0 and 100.
inline int32_t whole_percent(float percent) {
  return whole_part(clamp_by_bits(percent + kFloatMargin, 0.5F, 100.5F));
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
