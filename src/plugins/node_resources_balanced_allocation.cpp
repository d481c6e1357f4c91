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

inline double capped_fraction(double used, double size) {
  const double fraction = used / size;
  return fraction < 1 ? fraction : 1;
}

inline double deviation_of_two(double a, double b) { return std::abs((a - b) / 2); }

inline int32_t score_of(double deviation) { return static_cast<int32_t>((1 - deviation) * kMaxNodeScore); }

double deviation(const std::vector<double>& fractions) {
  if (fractions.size() < 2) return 0;
  if (fractions.size() == 2) return deviation_of_two(fractions[0], fractions[1]);
  const auto count = static_cast<double>(fractions.size());
  double sum = 0;
  for (const double fraction : fractions) sum += fraction;
  double squares = 0;
  for (const double fraction : fractions) squares += (fraction - sum / count) * (fraction - sum / count);
  return std::sqrt(squares / count);
}

BERTH_VECTORIZED void score_pairs(const Entry& a, const Entry& b, std::span<int32_t> scores) {
  const double* size_a = a.column->size.data();
  const double* room_a = a.column->room.data();
  const double* size_b = b.column->size.data();
  const double* room_b = b.column->room.data();
  const auto request_a = static_cast<double>(a.request);
  const auto request_b = static_cast<double>(b.request);
  for (size_t i = 0; i < scores.size(); ++i) {
    const double spread = deviation_of_two(capped_fraction(size_a[i] - room_a[i] + request_a, size_a[i]),
                                           capped_fraction(size_b[i] - room_b[i] + request_b, size_b[i]));
    scores[i] = score_of(size_a[i] * size_b[i] > 0 ? spread : 0);
  }
}

class BalancedAllocation : public LocalScorer {
 public:
  BalancedAllocation(const Cluster& cluster, const BalancedAllocationArgs& args)
      : resources_(cluster.usage(), args.resources) {}

  bool prescore(const PodInfo& pod, Shape& shape) override {
    resources_.select(pod.demand->requested, shape);
    return std::ranges::any_of(resources_.entries(), [](const Entry& entry) { return entry.request > 0; });
  }

  int score(NodeId node) override {
    fractions_.clear();
    for (const auto& [column, request, weight] : resources_.entries()) {
      const auto used = static_cast<double>(column->requested[node] + request);
      if (column->allocatable[node] > 0) fractions_.push_back(capped_fraction(used, column->size[node]));
    }
    return score_of(deviation(fractions_));
  }

  void score_all(std::span<int32_t> scores) override {
    const std::vector<Entry>& entries = resources_.entries();
    if (entries.size() != 2 || !resources_.are_exact()) return LocalScorer::score_all(scores);
    score_pairs(entries[0], entries[1], scores);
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
