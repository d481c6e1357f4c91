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

double fraction_with_pod(const Entry& entry, NodeId node) {
  const auto used = static_cast<double>(entry.column->requested[node] + entry.request);
  return std::min(used / static_cast<double>(entry.column->allocatable[node]), 1.0);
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

class BalancedAllocation final : public LocalScorer {
 public:
  BalancedAllocation(const Cluster& cluster, const BalancedAllocationArgs& args)
      : resources_(cluster.usage(), args.resources) {}

  bool prescore(const PodInfo& pod, const NodeSet& /*feasible*/, Shape& shape) override {
    resources_.select(pod.demand->requested, shape);
    return std::ranges::any_of(resources_.entries(), [](const Entry& entry) { return entry.request > 0; });
  }

  int score(NodeId node) override {
    fractions_.clear();
    for (const Entry& entry : resources_.entries()) {
      if (entry.column->allocatable[node] > 0) fractions_.push_back(fraction_with_pod(entry, node));
    }
    return score_of(deviation(fractions_));
  }

  void add_scores(std::span<const NodeId> nodes, uint64_t weight, std::span<uint64_t> totals) override {
    if (resources_.entries().size() != 2) return add_each_score(*this, nodes, weight, totals);
    const Entry a = resources_.entries()[0];
    const Entry b = resources_.entries()[1];
    for (size_t i = 0; i < nodes.size(); ++i) {
      const NodeId node = nodes[i];
      const bool has_both = a.column->allocatable[node] > 0 && b.column->allocatable[node] > 0;
      totals[i] +=
          weight * score_of(has_both ? deviation(fraction_with_pod(a, node), fraction_with_pod(b, node)) : 0);
    }
  }

  void score_all(std::span<uint8_t> scores) override {
    const std::span<const ShareLeft> left = resources_.shares_left(Shares::Sum::Requested);
    left.size() == 2 ? balanced_pair(left[0], left[1], scores) : LocalScorer::score_all(scores);
  }

 private:
  ScoredResources resources_;
  std::vector<double> fractions_;
};

std::unique_ptr<LocalScorer> node_resources_balanced_allocation_scorer(const Cluster& cluster,
                                                                       const PluginArgs& args) {
  if (args.legacy) return legacy_balance_scorer(cluster, args);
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
