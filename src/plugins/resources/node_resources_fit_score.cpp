// NodeResourcesFit's score: the weighted mean, over the resources that a node has, of how empty or full each
// would be.
#include "base/vectorize.h"
#include "cluster/cluster.h"
#include "plugins/legacy/legacy_resource_scores.h"
#include "plugins/plugin_info.h"
#include "plugins/resources/pair_scores.h"
#include "plugins/resources/score_curve.h"
#include "plugins/resources/scored_resources.h"

namespace berth::plugins {
namespace {

using Strategy = NodeResourcesFitArgs::Strategy;
using Entry = ScoredResources::Entry;
using Loaded = ScoredResources::Loaded;

constexpr int64_t kLargestExact = (int64_t{1} << 53) / 128;

bool is_usual_size(int64_t size) { return size > 0 && size < kLargestExact; }

// Doubles divide sooner. They are exact for a usual size: a quotient of such numbers is further from the next
// whole one than their rounding reaches.
int32_t usual_percent(int64_t part, int64_t whole) {
  return static_cast<int32_t>(static_cast<double>(part * kMaxNodeScore) / static_cast<double>(whole));
}

int32_t percent(int64_t part, int64_t whole) {
  return is_usual_size(whole) ? usual_percent(part, whole)
                              : static_cast<int32_t>(static_cast<__int128_t>(part) * kMaxNodeScore / whole);
}

// What the vector loops add up for each node.
struct Means {
  std::vector<int32_t> sums;
  std::vector<int32_t> weights;
  std::vector<uint8_t> flags;
};

// points(left, is_sure) gives the resource's score, or a bound from above, and whether it counts. One that
// the node may lack, or that may be left out, is taken to score 100: counting that cannot lower the mean.
template <class Points>
[[gnu::always_inline]] inline void add_each(const ShareLeft shares, int32_t weight, Means& means,
                                            Points points) {
  int32_t* __restrict sums = means.sums.data();
  int32_t* __restrict weights = means.weights.data();
  uint8_t* __restrict flags = means.flags.data();
  for (size_t i = 0, size = means.sums.size(); i < size; ++i) {
    const int32_t left = shares[i];
    const bool is_sure = (left & kFractionMask) > shares.slack;
    const auto [score, counts] = points(left, is_sure);
    sums[i] += score * weight;
    weights[i] += counts ? weight : 0;
    flags[i] |= is_sure ? 0 : LocalScorer::kAtMost;
  }
}

BERTH_VECTORIZED void add_shares(const ShareLeft& shares, int32_t weight, Strategy strategy,
                                 const Curve& curve, Means& means) {
  using Points = std::pair<int32_t, bool>;
  const auto most_used = [slack = shares.slack](int32_t left) {
    return left == kWholeNode ? kMaxNodeScore
                              : std::min((kWholeNode - left + slack) >> kFractionBits, kMaxNodeScore);
  };
  if (strategy == Strategy::LeastAllocated) {
    add_each(shares, weight, means, [](int32_t left, bool) { return Points(left >> kFractionBits, true); });
  } else if (strategy == Strategy::MostAllocated) {
    add_each(shares, weight, means, [=](int32_t left, bool) { return Points(most_used(left), true); });
  } else {
    add_each(shares, weight, means, [=, &curve](int32_t left, bool is_sure) {
      const int32_t score = is_sure ? curve[most_used(left)] : kMaxNodeScore;
      return Points(score, score != 0);
    });
  }
}

// Exact: a quotient of at most 100 is further from the next whole number than a float's error.
BERTH_VECTORIZED void divide(const Means& means, float rounding, uint8_t* __restrict scores) {
  const int32_t* sums = means.sums.data();
  const int32_t* weights = means.weights.data();
  const uint8_t* flags = means.flags.data();
  for (size_t i = 0, size = means.sums.size(); i < size; ++i) {
    const auto weight = static_cast<float>(std::max(weights[i], 1));
    scores[i] = flags[i] | static_cast<int32_t>((static_cast<float>(sums[i]) + rounding * weight) / weight);
  }
}

class FitScorer final : public LocalScorer {
 public:
  FitScorer(const Cluster& cluster, const NodeResourcesFitArgs& args)
      : resources_(cluster.usage(), args.resources),
        strategy_(args.strategy),
        curve_(curve_through(args.shape, kMaxNodeScore)) {}

  bool prescore(const PodInfo& pod, const NodeSet& /*feasible*/, Shape& shape) override {
    resources_.select(pod.demand->to_score(), shape);
    return true;
  }

  [[gnu::noinline]] int score(NodeId node) override {
    int sum = 0;
    int weights = 0;
    for (const Entry& entry : resources_.entries()) {
      const int64_t size = entry.column->allocatable[node];
      if (size == 0) continue;
      const int64_t left = Loaded(entry, &ResourceColumn::non_zero).left(node);
      const int32_t share = percent(strategy_ == Strategy::LeastAllocated ? left : size - left, size);
      const int32_t score = follows_curve() ? curve_[share] : share;
      if (follows_curve() && score == 0) continue;
      sum += score * entry.weight;
      weights += entry.weight;
    }
    if (weights == 0) return 0;
    return follows_curve() ? (2 * sum + weights) / (2 * weights) : sum / weights;
  }

  void add_scores(std::span<const NodeId> nodes, uint64_t weight, std::span<uint64_t> totals) override {
    if (!is_even_pair()) return add_each_score(*this, nodes, weight, totals);
    const Loaded a(resources_.entries()[0], &ResourceColumn::non_zero);
    const Loaded b(resources_.entries()[1], &ResourceColumn::non_zero);
    ScoredResources::add_pair_scores(a, b, nodes, weight, totals, [=, this](NodeId node) {
      if (!is_usual_size(a.size[node]) || !is_usual_size(b.size[node])) [[unlikely]]
        return score(node);
      return (usual_percent(a.left(node), a.size[node]) + usual_percent(b.left(node), b.size[node])) >> 1;
    });
  }

  void score_all(std::span<uint8_t> scores) override {
    constexpr size_t kMostResources = 16;  // for the sums to be exact as floats
    const std::vector<Entry>& entries = resources_.entries();
    const std::span<const ShareLeft> left = resources_.shares_left(Shares::Sum::NonZero);
    if (left.empty() || left.size() > kMostResources) return LocalScorer::score_all(scores);
    if (is_even_pair() && try_least_allocated_pair(left[0], left[1], scores)) return;
    means_.sums.assign(scores.size(), 0);
    means_.weights.assign(scores.size(), 0);
    means_.flags.assign(scores.size(), 0);
    for (size_t i = 0; i < entries.size(); ++i)
      add_shares(left[i], entries[i].weight, strategy_, curve_, means_);
    divide(means_, follows_curve() ? 0.5F : 0, scores.data());
  }

  bool try_score_all_with(LocalScorer& other, std::span<uint8_t> sums, NodeSet& bounds) override {
    if (balance_ != &other) balance_ = dynamic_cast<BalanceScorer*>(&other);
    return balance_ != nullptr && is_even_pair() &&
           try_sum_of_pairs(resources_.shares_left(Shares::Sum::NonZero), balance_->shares_left(), sums,
                            bounds);
  }

 private:
  bool is_even_pair() const {
    const std::vector<Entry>& entries = resources_.entries();
    return strategy_ == Strategy::LeastAllocated && entries.size() == 2 &&
           entries[0].weight == entries[1].weight;
  }

  // That strategy also leaves out a resource that scores 0, and rounds the mean.
  bool follows_curve() const { return strategy_ == Strategy::RequestedToCapacityRatio; }

  ScoredResources resources_;
  Strategy strategy_;
  Curve curve_;
  Means means_;
  BalanceScorer* balance_ = nullptr;
};

}  // namespace

std::unique_ptr<LocalScorer> node_resources_fit_scorer(const Cluster& cluster, const PluginArgs& args) {
  if (args.legacy) return legacy_allocation_scorer(cluster, args);
  return std::make_unique<FitScorer>(cluster, args.of<NodeResourcesFitArgs>());
}

}  // namespace berth::plugins
