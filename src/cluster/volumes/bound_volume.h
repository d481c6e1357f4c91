// Which nodes reach a volume that a claim is bound to. A node that has handed an in-tree disk over to its CSI
// driver is judged by the driver's topology keys. A free volume is always matched as it is written.
// Valid until the cluster changes.
#pragma once

#include "cluster/cluster.h"

namespace berth::cluster {

class BoundVolume {
 public:
  BoundVolume(const Cluster& cluster, const PersistentVolume& volume);

  // Whether any node could be out of reach.
  bool has_affinity() const { return volume_->node_affinity || csi_affinity_; }
  // The affinity that the node is judged by.
  const std::optional<NodeSelector>& affinity_on(NodeId node) const;

  // The same rule in two forms.
  bool is_reached_by(NodeId node) const;
  NodeSet nodes() const;

 private:
  const Cluster* cluster_;
  const PersistentVolume* volume_;
  std::optional<NodeSelector> csi_affinity_;
};

}  // namespace berth::cluster
