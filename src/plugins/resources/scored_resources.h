// The configured resources that a resource scorer weighs for one pod.
#pragma once

#include "cluster/usage.h"
#include "engine/plugin.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {

class ScoredResources {
 public:
  struct Entry {
    const ResourceColumn* column;
    int64_t request;
    int32_t weight;
  };

  // An entry's columns by their addresses, which a loop over nodes then need not load again.
  struct Loaded {
    Loaded(const Entry& entry, std::vector<int64_t> ResourceColumn::* sum)
        : size(entry.column->allocatable.data()), used((entry.column->*sum).data()), request(entry.request) {}

    int64_t with_pod(NodeId node) const { return used[node] + request; }
    int64_t left(NodeId node) const { return std::max<int64_t>(size[node] - with_pod(node), 0); }
    // Zero if they are alike.
    int64_t difference(NodeId a, NodeId b) const { return (size[a] ^ size[b]) | (used[a] ^ used[b]); }

    const int64_t* size;
    const int64_t* used;
    int64_t request;
  };

  // For a scorer of two resources. Where many nodes tie, most are alike, so each run of those is scored once.
  template <class Score>
  static void add_pair_scores(const Loaded a, const Loaded b, std::span<const NodeId> nodes, uint64_t weight,
                              std::span<uint64_t> totals, Score score) {
    constexpr size_t kFew = 32;
    if (nodes.size() <= kFew) {
      for (size_t i = 0; i < nodes.size(); ++i) totals[i] += weight * static_cast<uint64_t>(score(nodes[i]));
      return;
    }
    for (size_t i = 0; i < nodes.size();) {
      const NodeId first = nodes[i];
      const uint64_t points = weight * static_cast<uint64_t>(score(first));
      do {
        totals[i++] += points;
      } while (i < nodes.size() && (a.difference(first, nodes[i]) | b.difference(first, nodes[i])) == 0);
    }
  }

  ScoredResources(const Usage& usage, const std::vector<WeightedResource>& configured);

  // Leaves out a scalar resource that the pod does not request, and adds the requests to the shape.
  void select(const Amounts& requests, LocalScorer::Shape& shape);
  const std::vector<Entry>& entries() const { return entries_; }

  // One for each entry, or none if a request is too large for the vector loops. Valid until the next call.
  std::span<const ShareLeft> shares_left(Shares::Sum sum);

 private:
  struct Configured {
    WeightedResource resource;
    bool only_if_requested;
  };

  const Usage& usage_;
  std::vector<Configured> configured_;
  std::vector<Entry> entries_;
  std::vector<ShareLeft> left_;
};

// In node_resources_fit_score.cpp.
PluginFactory<LocalScorer> node_resources_fit_scorer;

}  // namespace berth::plugins
