// Favours nodes whose resources would be in use to the same degree.
#include <cmath>

#include "base/vectorize.h"
#include "cluster/cluster.h"
#include "plugins/factories.h"
#include "plugins/legacy_resource_scores.h"
#include "plugins/scored_resources.h"

namespace berth {
namespace {

using Entry = ScoredResources::Entry;

double deviation(const std::vector<double>& fractions) {
  if (fractions.size() < 2) return 0;
  if (fractions.size() == 2) return std::abs((fractions[0] - fractions[1]) / 2);
  const auto count = static_cast<double>(fractions.size());
  double sum = 0;
  for (const double fraction : fractions) sum += fraction;
  double squares = 0;
  for (const double fraction : fractions) squares += (fraction - sum / count) * (fraction - sum / count);
  return std::sqrt(squares / count);
}

// For floats that are not negative; see clamp_by_bits().
inline float least_by_bits(float a, float b) {
  return std::bit_cast<float>(std::min(std::bit_cast<int32_t>(a), std::bit_cast<int32_t>(b)));
}

BERTH_VECTORIZED void score_pairs(const Entry& a, const Entry& b, std::span<int32_t> scores) {
  constexpr float kFull = 100;
  const float* taken_a = a.column->requested_percent.data();
  const float* taken_b = b.column->requested_percent.data();
  const float* unit_a = a.column->unit_percent.data();
  const float* unit_b = b.column->unit_percent.data();
  const auto request_a = static_cast<float>(a.request);
  const auto request_b = static_cast<float>(b.request);
  for (size_t i = 0; i < scores.size(); ++i) {
    const float used_a = taken_a[i] + request_a * unit_a[i];
    const float used_b = taken_b[i] + request_b * unit_b[i];
    const float gap = std::abs(least_by_bits(used_a, kFull) - least_by_bits(used_b, kFull));
    const int32_t score = whole_part((kFull + kFloatMargin) - gap / 2);
    const int lacks_one = int{least_by_bits(unit_a[i], unit_b[i]) == 0};
    const int both_overflow = int{least_by_bits(used_a, used_b) > kFull + kFloatMargin};
    scores[i] = (lacks_one | both_overflow) != 0 ? kMaxNodeScore : score;
  }
}

class BalancedAllocation : public LocalScorer {
 public:
  BalancedAllocation(const Cluster& cluster, const BalancedAllocationArgs& args)
      : resources_(cluster.usage(), args.resources) {}

  bool prescore(const PodInfo& pod, const NodeSet& /*feasible*/, Shape& shape) override {
    resources_.select(pod.demand->requested, shape);
    return std::ranges::any_of(resources_.entries(), [](const Entry& entry) { return entry.request > 0; });
  }

  int score(NodeId node) override {
    fractions_.clear();
    for (const auto& [column, request, weight] : resources_.entries()) {
      const auto used = static_cast<double>(column->requested[node] + request);
      const auto size = static_cast<double>(column->allocatable[node]);
      if (size > 0) fractions_.push_back(std::min(used / size, 1.0));
    }
    return static_cast<int>((1 - deviation(fractions_)) * kMaxNodeScore);
  }

  void score_all(std::span<int32_t> scores) override {
    const std::vector<Entry>& entries = resources_.entries();
    if (entries.size() != 2) return LocalScorer::score_all(scores);
    score_pairs(entries[0], entries[1], scores);
    settle_unsure(scores, *this);
  }

 private:
  ScoredResources resources_;
  std::vector<double> fractions_;
};

}  // namespace

std::unique_ptr<LocalScorer> node_resources_balanced_allocation_scorer(const Cluster& cluster,
                                                                       const PluginArgs& args) {
  if (args.legacy) return legacy_balance_scorer(cluster, args);
  return std::make_unique<BalancedAllocation>(cluster, args.balanced_allocation);
}

}  // namespace berth
