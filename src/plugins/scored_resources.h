// The configured resources that a resource scorer weighs for one pod.
#pragma once

#include "cluster/usage.h"
#include "engine/plugin.h"
#include "plugins/args.h"

namespace berth {

class ScoredResources {
 public:
  struct Entry {
    const ResourceColumn* column;
    int64_t request;
    int32_t weight;
  };

  ScoredResources(const Usage& usage, const std::vector<WeightedResource>& configured);

  // Leaves out a scalar resource that the pod does not request, and adds the requests to the shape.
  void select(const Amounts& requests, LocalScorer::Shape& shape);
  const std::vector<Entry>& entries() const { return entries_; }
  // Whether the vector loops may be used.
  bool are_exact() const;

 private:
  struct Configured {
    WeightedResource resource;
    bool only_if_requested;
  };

  const Usage& usage_;
  std::vector<Configured> configured_;
  std::vector<Entry> entries_;
};

}  // namespace berth
