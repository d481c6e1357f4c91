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

    const int64_t* size;
    const int64_t* used;
    int64_t request;
  };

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
