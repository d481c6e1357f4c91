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
  if (whole < INT64_MAX / kMaxNodeScore) return static_cast<int32_t>(part * kMaxNodeScore / whole);
  return static_cast<int32_t>(static_cast<__int128_t>(part) * kMaxNodeScore / whole);
}

// Adds to each sum the weight times score(the percentage that would be in use), unless counts(that score) is
// false or the node lacks the resource.
template <class Score, class Counts>
[[gnu::always_inline]] inline void add_each(const Entry& entry, std::span<int32_t> sums,
                                            int32_t* __restrict weights, Score score, Counts counts) {
  const float* taken = entry.column->non_zero_percent.data();
  const float* unit = entry.column->unit_percent.data();
  const auto request = static_cast<float>(entry.request);
  const int32_t weight = entry.weight;
  for (size_t i = 0; i < sums.size(); ++i) {
    const int32_t points = score(taken[i] + request * unit[i]);
    const int32_t counted = unit[i] > 0 && counts(points) ? weight : 0;
    sums[i] += points * counted;
    weights[i] += counted;
  }
}

BERTH_VECTORIZED void add_shares(const Entry& entry, Strategy strategy, const Curve& curve,
                                 std::span<int32_t> sums, int32_t* __restrict weights) {
  const auto always = [](int32_t /*points*/) { return true; };
  if (strategy == Strategy::LeastAllocated) {
    add_each(entry, sums, weights, [](float used) { return whole_percent(kMaxNodeScore - used); }, always);
  } else if (strategy == Strategy::MostAllocated) {
    add_each(entry, sums, weights, [](float used) { return whole_percent(used); }, always);
  } else {
    const auto on_curve = [&curve](float used) {
      const int32_t whole = whole_percent(used);
      return whole < 0 ? kUnsure : curve[whole];
    };
    add_each(entry, sums, weights, on_curve, [](int32_t points) { return points != 0; });
  }
}

// Exact: a quotient of at most 100 is further from the next whole number than a float's error.
BERTH_VECTORIZED void divide(std::span<int32_t> sums, const int32_t* __restrict weights, float rounding) {
  for (size_t i = 0; i < sums.size(); ++i) {
    const auto weight = static_cast<float>(std::max(weights[i], 1));
    sums[i] = static_cast<int32_t>((static_cast<float>(sums[i]) + rounding * weight) / weight);
  }
}

// The default, LeastAllocated with two equal weights, in one pass. A node that lacks just one is left unsure.
BERTH_VECTORIZED void score_even_pairs(const Entry& a, const Entry& b, std::span<int32_t> scores) {
  const float* taken_a = a.column->non_zero_percent.data();
  const float* taken_b = b.column->non_zero_percent.data();
  const float* unit_a = a.column->unit_percent.data();
  const float* unit_b = b.column->unit_percent.data();
  const auto request_a = static_cast<float>(a.request);
  const auto request_b = static_cast<float>(b.request);
  for (size_t i = 0; i < scores.size(); ++i) {
    const int32_t left_a = whole_percent(kMaxNodeScore - (taken_a[i] + request_a * unit_a[i]));
    const int32_t left_b = whole_percent(kMaxNodeScore - (taken_b[i] + request_b * unit_b[i]));
    scores[i] = ((left_a + left_b) >> 1) & -static_cast<int32_t>(unit_a[i] + unit_b[i] > 0);
  }
}

class FitScorer : public LocalScorer {
 public:
  FitScorer(const Cluster& cluster, const NodeResourcesFitArgs& args)
      : resources_(cluster.usage(), args.resources),
        strategy_(args.strategy),
        curve_(curve_through(args.shape, kMaxNodeScore)) {}

  bool prescore(const PodInfo& pod, const NodeSet& /*feasible*/, Shape& shape) override {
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
    constexpr size_t kMostResources = 16;  // for kUnsure to outweigh the others, and not to overflow
    if (resources_.entries().size() > kMostResources) return LocalScorer::score_all(scores);
    const std::vector<Entry>& entries = resources_.entries();
    if (strategy_ == Strategy::LeastAllocated && entries.size() == 2 &&
        entries[0].weight == entries[1].weight) {
      score_even_pairs(entries[0], entries[1], scores);
      return settle_unsure(scores, *this);
    }
    std::ranges::fill(scores, 0);
    weights_.assign(scores.size(), 0);
    for (const Entry& entry : entries) add_shares(entry, strategy_, curve_, scores, weights_.data());
    divide(scores, weights_.data(), follows_curve() ? 0.5F : 0);
    settle_unsure(scores, *this);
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
