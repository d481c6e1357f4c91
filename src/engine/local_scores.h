// The weighted sum of a profile's local scores, kept for each shape of pod and patched where nodes changed.
#pragma once

#include "base/cache.h"
#include "engine/bit_planes.h"
#include "engine/plugin.h"

namespace berth {

class Cluster;

class LocalScores {
 public:
  struct Entry {
    size_t position = 0;  // among the profile's scorers
    uint32_t weight = 1;
    std::unique_ptr<LocalScorer> scorer;
  };

  explicit LocalScores(const Cluster& cluster) : cluster_(cluster) {}
  void add(Entry entry) { scorers_.push_back(std::move(entry)); }

  // Valid until the next call.
  const BitPlanes& of(const PodInfo& pod, const NodeSet& feasible);
  // The scorers that scored that pod.
  const std::vector<const Entry*>& active() const { return active_; }

 private:
  struct Sums {
    BitPlanes planes;
    uint64_t version = 0;
    bool used_again = false;
  };

  void rebuild(BitPlanes& planes);

  const Cluster& cluster_;
  std::vector<Entry> scorers_;
  Cache<LocalScorer::Shape, Sums> cache_;
  std::vector<const Entry*> active_;
  LocalScorer::Shape shape_;
  std::shared_ptr<Sums> current_;
  std::vector<int32_t> scores_;
  std::vector<uint64_t> totals_;
  std::vector<uint8_t> bytes_;
};

}  // namespace berth
