// NodeResourcesFit's score: the weighted mean, over the resources that a node has, of how empty or full each
// would be.
#include "base/vectorize.h"
#include "cluster/cluster.h"
#include "plugins/factories.h"
#include "plugins/legacy_resource_scores.h"
#include "plugins/score_curve.h"
#include "plugins/scored_resources.h"

namespace berth {
namespace {

using Strategy = NodeResourcesFitArgs::Strategy;
using Entry = ScoredResources::Entry;

int32_t percent(int64_t part, int64_t whole) {
  if (whole < ResourceColumn::kExactBelow) return static_cast<int32_t>(part * kMaxNodeScore / whole);
  return static_cast<int32_t>(static_cast<__int128_t>(part) * kMaxNodeScore / whole);
}

// (100 part + 0.5) / whole is never within rounding of a whole number, so a multiplication does for the
// division.
inline int32_t percent(double part, double inverse_of_whole) {
  return static_cast<int32_t>((part * kMaxNodeScore + 0.5) * inverse_of_whole);
}

// Calls add(index, the percentage left or in use, the weight), where the weight is 0 on a node without the
// resource.
template <Strategy kStrategy, class Add>
[[gnu::always_inline]] inline void for_each_share(const Entry& entry, size_t count, Add add) {
  const double* room = entry.column->non_zero_room.data();
  const double* size = entry.column->size.data();
  const double* inverse = entry.column->inverse.data();
  const auto request = static_cast<double>(entry.request);
  const auto weight = static_cast<double>(entry.weight);
  for (size_t i = 0; i < count; ++i) {
    const double left = room[i] > request ? room[i] - request : 0;
    add(i, percent(kStrategy == Strategy::LeastAllocated ? left : size[i] - left, inverse[i]),
        static_cast<int32_t>(inverse[i] > 0 ? weight : 0));
  }
}

BERTH_VECTORIZED void add_shares(const Entry& entry, Strategy strategy, const Curve& curve, size_t count,
                                 int32_t* __restrict sums, int32_t* __restrict weights) {
  const auto add = [=](size_t i, int32_t score, int32_t weight) {
    sums[i] += score * weight;
    weights[i] += weight;
  };
  if (strategy == Strategy::LeastAllocated)
    return for_each_share<Strategy::LeastAllocated>(entry, count, add);
  if (strategy == Strategy::MostAllocated) return for_each_share<Strategy::MostAllocated>(entry, count, add);
  for_each_share<Strategy::MostAllocated>(entry, count, [&](size_t i, int32_t used, int32_t weight) {
    add(i, curve[used], curve[used] > 0 ? weight : 0);
  });
}

// Exact: a quotient of at most 100 is further from the next whole number than a float's error.
BERTH_VECTORIZED void divide(std::span<int32_t> sums, const int32_t* __restrict weights, float rounding) {
  for (size_t i = 0; i < sums.size(); ++i) {
    const auto weight = static_cast<float>(std::max(weights[i], 1));
    sums[i] = static_cast<int32_t>((static_cast<float>(sums[i]) + rounding * weight) / weight);
  }
}

class FitScorer : public LocalScorer {
 public:
  FitScorer(const Cluster& cluster, const NodeResourcesFitArgs& args)
      : resources_(cluster.usage(), args.resources),
        strategy_(args.strategy),
        curve_(curve_through(args.shape, kMaxNodeScore)) {}

  bool prescore(const PodInfo& pod, Shape& shape) override {
    resources_.select(pod.demand->to_score, shape);
    return true;
  }

  int score(NodeId node) override {
    int sum = 0;
    int weights = 0;
    for (const auto& [column, request, weight] : resources_.entries()) {
      const int64_t size = column->allocatable[node];
      if (size == 0) continue;
      const int64_t left = std::max<int64_t>(size - column->non_zero[node] - request, 0);
      const int32_t share = percent(strategy_ == Strategy::LeastAllocated ? left : size - left, size);
      const int32_t score = follows_curve() ? curve_[share] : share;
      if (follows_curve() && score == 0) continue;
      sum += score * weight;
      weights += weight;
    }
    if (weights == 0) return 0;
    return follows_curve() ? (2 * sum + weights) / (2 * weights) : sum / weights;
  }

  void score_all(std::span<int32_t> scores) override {
    constexpr size_t kMostResourcesForFloats = 64;
    if (!resources_.are_exact() || resources_.entries().size() > kMostResourcesForFloats)
      return LocalScorer::score_all(scores);
    std::ranges::fill(scores, 0);
    weights_.assign(scores.size(), 0);
    for (const Entry& entry : resources_.entries())
      add_shares(entry, strategy_, curve_, scores.size(), scores.data(), weights_.data());
    divide(scores, weights_.data(), follows_curve() ? 0.5F : 0);
  }

 private:
  // That strategy also leaves out a resource that scores 0, and rounds the mean.
  bool follows_curve() const { return strategy_ == Strategy::RequestedToCapacityRatio; }

  ScoredResources resources_;
  Strategy strategy_;
  Curve curve_;
  std::vector<int32_t> weights_;
};

}  // namespace

std::unique_ptr<LocalScorer> node_resources_fit_scorer(const Cluster& cluster, const PluginArgs& args) {
  if (args.legacy) return legacy_allocation_scorer(cluster, args);
  return std::make_unique<FitScorer>(cluster, args.fit);
}

}  // namespace berth
