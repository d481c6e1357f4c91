#include "plugins/legacy/legacy_resource_scores.h"

#include <cmath>

#include "api/core/pod_requests.h"
#include "cluster/cluster.h"
#include "engine/plugin.h"
#include "plugins/resources/score_curve.h"

namespace berth::plugins {
namespace {

using Strategy = NodeResourcesFitArgs::Strategy;

int64_t capped_sum(int64_t a, int64_t b) { return std::min(a + std::min(b, kLargestAmount), kLargestAmount); }

int64_t legacy_request(const PodSpec& spec, const Symbol& resource) {
  const Quantity nominal = nominal_requests().get(resource);
  int64_t sum = 0;
  for (const Container& container : spec.containers) {
    const Quantity* request = container.resources.requests.find(resource);
    sum = capped_sum(sum, resource::amount(resource, request != nullptr ? *request : nominal));
  }
  return sum;
}

int share(int64_t part, int64_t whole, int top) {
  return static_cast<int>(static_cast<__int128_t>(part) * top / whole);
}

// Keeps 1.9's sums for each node itself, so that profiles without a Policy pay nothing for them.
class LegacyScorer : public LocalScorer {
 public:
  LegacyScorer(const Cluster& cluster, const std::vector<WeightedResource>& resources) : cluster_(cluster) {
    for (const WeightedResource& resource : resources) columns_.push_back({resource});
  }

  bool prescore(const PodInfo& pod, const NodeSet& /*feasible*/, Shape& shape) final {
    refresh();
    for (Column& column : columns_) {
      column.allocatable = cluster_.usage()[column.resource.name].allocatable;
      column.request = legacy_request(pod.spec(), column.resource.name);
      shape.push_back(column.request);
    }
    return true;
  }

 protected:
  struct Column {
    WeightedResource resource;
    std::vector<int64_t> held;
    std::span<const int64_t> allocatable;
    int64_t request = 0;

    int64_t wanted(NodeId node) const { return held[node] + request; }
    bool overflows(NodeId node) const { return allocatable[node] == 0 || wanted(node) > allocatable[node]; }
  };

  const std::vector<Column>& columns() const { return columns_; }

 private:
  void refresh() {
    const Usage::Changes& changes = cluster_.usage().changes();
    const size_t capacity = cluster_.nodes().capacity();
    if (!changes.replay(version_, capacity, [this](NodeId node) { recount(node); })) {
      for (Column& column : columns_) column.held.resize(capacity);
      for (NodeId node = 0; node < capacity; ++node) recount(node);
    }
    version_ = changes.version();
  }

  void recount(NodeId node) {
    for (Column& column : columns_) {
      column.held[node] = 0;
      for (const PodInfo* pod : cluster_.nodes().pods(node)) {
        column.held[node] = capped_sum(column.held[node], legacy_request(pod->spec(), column.resource.name));
      }
    }
  }

  const Cluster& cluster_;
  std::vector<Column> columns_;
  uint64_t version_ = Usage::Changes::kNever;
};

class LegacyAllocation : public LegacyScorer {
 public:
  LegacyAllocation(const Cluster& cluster, const PluginArgs& args)
      : LegacyScorer(cluster, args.of<NodeResourcesFitArgs>().resources),
        strategy_(args.of<NodeResourcesFitArgs>().strategy),
        top_(args.top_score()),
        curve_(curve_through(args.of<NodeResourcesFitArgs>().shape, top_)) {}

  int score(NodeId node) override {
    if (strategy_ == Strategy::RequestedToCapacityRatio) return along_curve(node);
    int sum = 0;
    for (const Column& column : columns()) {
      if (column.overflows(node)) continue;
      const int64_t size = column.allocatable[node];
      sum += share(strategy_ == Strategy::LeastAllocated ? size - column.wanted(node) : column.wanted(node),
                   size, top_);
    }
    return sum / static_cast<int>(columns().size());
  }

 private:
  int along_curve(NodeId node) const {
    int64_t sum = 0;
    int64_t weights = 0;
    for (const Column& column : columns()) {
      const int64_t size = column.allocatable[node];
      const int free = column.overflows(node) ? 0 : share(size - column.wanted(node), size, kFullUse);
      const int score = curve_[kFullUse - free];
      sum += score * column.resource.weight;
      weights += score > 0 ? column.resource.weight : 0;
    }
    return weights == 0 ? 0 : static_cast<int>((2 * sum + weights) / (2 * weights));
  }

  Strategy strategy_;
  int top_;
  Curve curve_;
};

class LegacyBalance : public LegacyScorer {
 public:
  LegacyBalance(const Cluster& cluster, int top) : LegacyScorer(cluster, cpu_and_memory()), top_(top) {}

  int score(NodeId node) override {
    const auto fraction = [node](const Column& column) {
      return column.overflows(node)
                 ? 1
                 : static_cast<double>(column.wanted(node)) / static_cast<double>(column.allocatable[node]);
    };
    const double cpu = fraction(columns().front());
    const double memory = fraction(columns().back());
    return cpu >= 1 || memory >= 1 ? 0 : static_cast<int>((1 - std::abs(cpu - memory)) * top_);
  }

 private:
  int top_;
};

}  // namespace

std::unique_ptr<LocalScorer> legacy_allocation_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<LegacyAllocation>(cluster, args);
}

std::unique_ptr<LocalScorer> legacy_balance_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<LegacyBalance>(cluster, args.top_score());
}

}  // namespace berth::plugins
