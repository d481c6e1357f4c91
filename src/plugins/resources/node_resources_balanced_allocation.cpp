// Favours nodes whose resources would be in use to the same degree.
#include <cmath>

#include "cluster/cluster.h"
#include "plugins/argument_fields.h"
#include "plugins/legacy/legacy_resource_scores.h"
#include "plugins/plugin_info.h"
#include "plugins/resources/pair_scores.h"
#include "plugins/resources/scored_resources.h"

namespace berth::plugins {
namespace {

using Entry = ScoredResources::Entry;
using Loaded = ScoredResources::Loaded;

double fraction_with_pod(const Loaded& resource, NodeId node) {
  return std::min(static_cast<double>(resource.with_pod(node)) / static_cast<double>(resource.size[node]),
                  1.0);
}

int score_of(double deviation) { return static_cast<int>((1 - deviation) * kMaxNodeScore); }

double deviation(double a, double b) { return std::abs((a - b) / 2); }

double deviation(const std::vector<double>& fractions) {
  if (fractions.size() < 2) return 0;
  if (fractions.size() == 2) return deviation(fractions[0], fractions[1]);
  const auto count = static_cast<double>(fractions.size());
  double sum = 0;
  for (const double fraction : fractions) sum += fraction;
  double squares = 0;
  for (const double fraction : fractions) squares += (fraction - sum / count) * (fraction - sum / count);
  return std::sqrt(squares / count);
}

class BalancedAllocation final : public BalanceScorer {
 public:
  BalancedAllocation(const Cluster& cluster, const BalancedAllocationArgs& args)
      : resources_(cluster.usage(), args.resources),
        skips_best_effort_(cluster.features().has(Feature::BalanceSkipsBestEffort)) {}

  bool prescore(const PodInfo& pod, const NodeSet& /*feasible*/, Shape& shape) override {
    resources_.select(pod.demand->requested, shape);
    return !skips_best_effort_ ||
           std::ranges::any_of(resources_.entries(), [](const Entry& entry) { return entry.request > 0; });
  }

  int score(NodeId node) override { return score_of_entries(resources_.entries(), node); }

  // As if the pod requested nothing.
  int score_without_pod(NodeId node) {
    unloaded_ = resources_.entries();
    for (Entry& entry : unloaded_) entry.request = 0;
    return score_of_entries(unloaded_, node);
  }

  const std::vector<Entry>& entries() const { return resources_.entries(); }

  void add_scores(std::span<const NodeId> nodes, uint64_t weight, std::span<uint64_t> totals) override {
    if (resources_.entries().size() != 2) return add_each_score(*this, nodes, weight, totals);
    const Loaded a(resources_.entries()[0], &ResourceColumn::requested);
    const Loaded b(resources_.entries()[1], &ResourceColumn::requested);
    ScoredResources::add_pair_scores(a, b, nodes, weight, totals, [=](NodeId node) {
      const bool has_both = a.size[node] > 0 && b.size[node] > 0;
      return score_of(has_both ? deviation(fraction_with_pod(a, node), fraction_with_pod(b, node)) : 0);
    });
  }

  std::span<const ShareLeft> shares_left() override { return resources_.shares_left(Shares::Sum::Requested); }

  void score_all(std::span<uint8_t> scores) override {
    const std::span<const ShareLeft> left = shares_left();
    left.size() == 2 ? balanced_pair(left[0], left[1], scores) : LocalScorer::score_all(scores);
  }

 private:
  int score_of_entries(const std::vector<Entry>& entries, NodeId node) {
    fractions_.clear();
    for (const Entry& entry : entries) {
      if (entry.column->allocatable[node] > 0)
        fractions_.push_back(fraction_with_pod({entry, &ResourceColumn::requested}, node));
    }
    return score_of(deviation(fractions_));
  }

  ScoredResources resources_;
  bool skips_best_effort_;
  std::vector<Entry> unloaded_;
  std::vector<double> fractions_;
};

// Scores what the pod does to a node's balance: 75 for nothing, and from 50 to 100 in all. The balance
// without the pod is the same for every pod, so it is kept. The score rises with the other, so a bound stays
// a bound.
class BalanceChange final : public LocalScorer {
 public:
  BalanceChange(const Cluster& cluster, const BalancedAllocationArgs& args)
      : usage_(cluster.usage()), balance_(cluster, args) {}

  bool prescore(const PodInfo& pod, const NodeSet& feasible, Shape& shape) override {
    return balance_.prescore(pod, feasible, shape);
  }

  int score(NodeId node) override { return change(balance_.score(node), balance_.score_without_pod(node)); }

  void add_scores(std::span<const NodeId> nodes, uint64_t weight, std::span<uint64_t> totals) override {
    add_each_score(*this, nodes, weight, totals);
  }

  void score_all(std::span<uint8_t> scores) override {
    refresh(scores.size());
    balance_.score_all(scores);
    const uint8_t* without = without_.data();
    for (size_t i = 0; i < scores.size(); ++i)
      scores[i] = static_cast<uint8_t>(change(scores[i] & ~kAtMost, without[i]) | (scores[i] & kAtMost));
  }

 private:
  static int change(int with, int without) {
    constexpr int kHalf = kMaxNodeScore / 2;
    return kHalf + (kHalf + with - without) / 2;
  }

  void refresh(size_t nodes) {
    std::vector<Symbol> resources;
    for (const Entry& entry : balance_.entries()) resources.push_back(entry.column->resource);
    const auto rescore = [this](NodeId node) {
      without_[node] = static_cast<uint8_t>(balance_.score_without_pod(node));
    };
    if (resources != resources_ || nodes != without_.size() ||
        !usage_.changes().replay(version_, nodes, rescore)) {
      without_.resize(nodes);
      for (NodeId node = 0; node < nodes; ++node) rescore(node);
    }
    resources_ = std::move(resources);
    version_ = usage_.changes().version();
  }

  const Usage& usage_;
  BalancedAllocation balance_;
  std::vector<uint8_t> without_;  // by node, for these resources and at this version of the usage
  std::vector<Symbol> resources_;
  uint64_t version_ = 0;
};

std::unique_ptr<LocalScorer> node_resources_balanced_allocation_scorer(const Cluster& cluster,
                                                                       const PluginArgs& args) {
  if (args.legacy) return legacy_balance_scorer(cluster, args);
  if (cluster.features().has(Feature::BalanceScoresChange))
    return std::make_unique<BalanceChange>(cluster, args.of<BalancedAllocationArgs>());
  return std::make_unique<BalancedAllocation>(cluster, args.of<BalancedAllocationArgs>());
}

void read_node_resources_balanced_allocation_args(Fields& f, PluginArgs& all, ArgumentWarner /*warn*/) {
  auto& args = all.of<BalancedAllocationArgs>();
  args.resources = read_weighted_resources(f, 1);
  for (const WeightedResource& each : args.resources) {
    const auto first = std::ranges::find(args.resources, each.name, &WeightedResource::name);
    f.require(&*first == &each, "resources", fmt::format("{} is listed twice", each.name));
  }
}

void write_node_resources_balanced_allocation_args(JsonWriter& json, const PluginArgs& args,
                                                   Point /*point*/) {
  write_resources(json, args.of<BalancedAllocationArgs>().resources);
}

}  // namespace

PluginInfo node_resources_balanced_allocation_plugin() {
  return {.name = "NodeResourcesBalancedAllocation",
          .local_scorer = node_resources_balanced_allocation_scorer,
          .also_at = points(Point::PreScore),
          .read_args = read_node_resources_balanced_allocation_args,
          .write_args = write_node_resources_balanced_allocation_args};
}

}  // namespace berth::plugins
