// Tries the loss of one set of nodes after another. A trial costs as much as the pods on those nodes, and
// leaves the cluster as it was. For the cluster's thread.
#pragma once

#include "analysis/room.h"
#include "simulation/outage.h"
#include "simulation/pod_removal.h"
#include "simulation/pools/autoscaler.h"
#include "simulation/simulate.h"

namespace berth::analysis {

struct Loss {
  int64_t replaced = 0;  // controlled pods that find another node
  // Those that find none, under their own names. Pods that the others preempt count too.
  std::vector<Outcome> pending;
  std::vector<LostPod> lost;
  int least_choice = INT32_MAX;  // the fewest nodes that any replacement fitted
  std::vector<AddedNode> new_nodes;
  std::vector<NotJudged> not_judged;
};

// Unlike what_if(), it takes a replacement to be a copy of its pod, which needs no admission, and it leaves
// out the pods that were Pending already.
class LossTrials {
 public:
  LossTrials(Cluster& cluster, std::span<const Profile> profiles, uint64_t seed)
      : cluster_(cluster), outage_(cluster, profiles, seed) {}

  // The nodes must be present.
  // Given an autoscaler on schedulers(), its pools add nodes.
  Loss lose(std::span<const NodeId> nodes, Autoscaler* autoscaler = nullptr);
  Schedulers& schedulers() { return outage_.schedulers(); }

 private:
  // The replacements of the pods, which it removes, but for those that name a failed node.
  std::vector<PodPtr> replace(std::span<const PodPtr> gone, RemovalCause cause, Loss& loss);

  Cluster& cluster_;
  Outage outage_;
};

}  // namespace berth::analysis
