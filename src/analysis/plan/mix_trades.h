// Makes mixes that are like a given one, and cheaper, at random. It knows nothing of pods.
#pragma once

#include "analysis/plan/inventory.h"
#include "base/random.h"

namespace berth::analysis {

class MixTrades {
 public:
  // favoured are the choices that a change of type may bring in.
  MixTrades(const Inventory& inventory, std::span<const size_t> favoured, Random& random);

  // Within each choice's least and most, and at no more than that cost if those allow.
  Mix near(Mix counts, double most_cost);
  // In the unit of placing one pod.
  int64_t work() const { return draws_ * (1 + std::ssize(choices_) / 32) / 4; }

 private:
  // A choice, with a chance that goes by its weight. Nothing if all weigh 0.
  std::optional<size_t> draw(FunctionRef<double(size_t)> weight);
  std::vector<double> zone_weights(const Mix& counts, double power) const;
  void change_type(Mix& counts);
  void trim(Mix& counts, double most_cost, bool evens_zones);
  void fill(Mix& counts, double most_cost, bool evens_zones);

  const Inventory& inventory_;
  const std::vector<NodeChoice>& choices_ = inventory_.choices;
  Random& random_;
  std::vector<double> sizes_;  // by choice; 0 unless it is favoured
  int64_t draws_ = 0;
};

}  // namespace berth::analysis
