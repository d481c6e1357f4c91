// Which pods of a node are sure to break a disruption budget if preemption takes them. For the cluster's
// thread.
#pragma once

#include <bitset>

#include "cluster/node_set.h"
#include "engine/room.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::engine {

class GuardedPods {
 public:
  // None is known to be guarded on a node with more.
  static constexpr size_t kMostPods = 512;
  // By position among the node's pods.
  using Marks = std::bitset<kMostPods>;

  explicit GuardedPods(const Cluster& cluster) : cluster_(cluster) {}

  // For a preemptor of this priority. The cluster may not change between this and on().
  void start(int32_t priority);
  // It may leave some out, but marks none that choose_victims() would not.
  const Marks& on(NodeId node);

 private:
  struct Entry {
    Marks marks;
    // They hold for the preemptors that would take the same pods: those above the first, up to the second.
    int32_t above = INT32_MAX;
    int32_t up_to = INT32_MAX;
  };

  void find(NodeId node, Entry& entry) const;

  const Cluster& cluster_;
  std::vector<Entry> nodes_;
  uint64_t usage_version_ = 0;
  uint64_t budgets_version_ = 0;
  int32_t priority_ = 0;
};

}  // namespace berth::engine
