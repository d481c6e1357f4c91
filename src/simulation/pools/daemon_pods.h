// The pods that a new node has before any other comes: those of DaemonSets, and mirror pods. For the
// cluster's thread.
#pragma once

#include <functional>
#include <vector>

#include "simulation/cluster_snapshot.h"
#include "simulation/pools/node_pools.h"

namespace berth::simulation {

class NodeDaemons {
 public:
  struct Load {
    std::vector<PodPtr> pods;  // one of each, on no node
    Amounts free;              // what they leave, which may be negative

    bool has_room(const Amounts& wanted) const;
  };

  explicit NodeDaemons(const ClusterSnapshot& snapshot) : snapshot_(snapshot) {}

  // By the cluster's DaemonSets as they now are. The offering must outlive this.
  const Load& load_on(const Offering& offering);
  // Puts in the node with those pods, as far as they fit. Returns the others.
  std::vector<PodPtr> add_node(Cluster& cluster, const Offering& offering, const Symbol& name);

  // The copy of one of those pods for a node, not yet bound.
  static std::shared_ptr<Pod> pod_for(const Pod& sample, const Symbol& node);

 private:
  struct DaemonSetPod {
    PodPtr pod;
    std::function<bool(const Node&)> is_wanted;
  };

  void follow_daemon_sets();

  const ClusterSnapshot& snapshot_;
  std::optional<uint64_t> version_;
  std::vector<DaemonSetPod> sets_;
  std::map<const Offering*, Load> loads_;
};

}  // namespace berth::simulation
