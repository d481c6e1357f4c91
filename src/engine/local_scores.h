// The weighted sum of a profile's local scores, kept for each shape of pod and patched where nodes changed.
#pragma once

#include "base/cache.h"
#include "engine/byte_planes.h"
#include "engine/plugin.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::engine {

class LocalScores {
 public:
  struct Entry {
    size_t position = 0;  // among the profile's scorers
    uint32_t weight = 1;
    std::unique_ptr<LocalScorer> scorer;
  };

  explicit LocalScores(const Cluster& cluster) : cluster_(cluster) {}
  void add(Entry entry) { scorers_.push_back(std::move(entry)); }

  // The calls that follow are about this pod, and the cluster does not change in between.
  void start(const PodInfo& pod, const NodeSet& feasible);
  // The scorers that score it.
  const std::vector<const Entry*>& active() const { return active_; }
  // The highest sum of the nodes, which are present and not none. best, another set, becomes those that have
  // it.
  uint64_t highest_among(const NodeSet& nodes, NodeSet& best);

 private:
  struct Sums {
    BytePlanes planes;
    NodeSet unsure;  // where the planes hold only a bound from above
    // The highest sum of all present nodes, and those that have it. Most pods may go to one of them.
    std::optional<uint64_t> highest;
    NodeSet top;
    uint64_t version = 0;
  };

  struct Key {
    LocalScorer::Shape shape;
    uint64_t shape_hash = 0;

    uint64_t hash() const { return shape_hash; }
    bool operator==(const Key&) const = default;
  };

  Sums& sums_of_shape();
  void rebuild();
  template <class Total>
  void add_up(std::vector<Total>& totals);
  void patch();
  // Makes the planes exact for batch_, and leaves its sums in totals_. The caller updates unsure.
  void score_batch();
  bool settle(const NodeSet& nodes);
  uint64_t search(const NodeSet& nodes, NodeSet& best);

  const Cluster& cluster_;
  std::vector<Entry> scorers_;
  Cache<Key, Sums> cache_;
  // A shape enters the cache when it comes again, so pods that all differ share one set of planes, which
  // stays in the CPU's cache.
  Repeats<512> repeats_;
  Sums passing_;

  std::vector<const Entry*> active_;
  std::shared_ptr<const Demand> demand_;
  Key key_;
  Sums* current_ = nullptr;
  std::vector<NodeId> batch_;
  std::vector<uint64_t> totals_;
  std::vector<uint8_t> scores_;
  std::vector<uint8_t> flags_;
  std::vector<uint16_t> short_totals_;
  NodeSet scratch_;
};

}  // namespace berth::engine
