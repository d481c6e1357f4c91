#include "cluster/volumes/bound_volume.h"

#include "api/storage/csi_migration.h"

namespace berth::cluster {

BoundVolume::BoundVolume(const Cluster& cluster, const PersistentVolume& volume)
    : cluster_(&cluster), volume_(&volume), csi_affinity_(csi_node_affinity(volume)) {}

const std::optional<NodeSelector>& BoundVolume::affinity_on(NodeId node) const {
  if (!csi_affinity_) return volume_->node_affinity;
  const auto* drivers = cluster_->objects().find<CSINode>({{}, cluster_->nodes().name(node)});
  return drivers != nullptr && has_migrated(*drivers, volume_->source) ? csi_affinity_
                                                                       : volume_->node_affinity;
}

bool BoundVolume::is_reached_by(NodeId node) const {
  const std::optional<NodeSelector>& affinity = affinity_on(node);
  const ObjectMeta& meta = cluster_->nodes()[node].meta;
  return !affinity || affinity->matches(meta.name, *meta.labels);
}

NodeSet BoundVolume::nodes() const {
  const NodeIndex& index = cluster_->node_index();
  NodeSet reached =
      volume_->node_affinity ? index.matching(*volume_->node_affinity) : cluster_->nodes().present();
  if (!csi_affinity_) return reached;
  // A node's CSINode matters only where the two affinities disagree.
  const NodeSet by_driver = index.matching(*csi_affinity_);
  NodeSet disputed = reached;
  disputed |= by_driver;
  reached &= by_driver;
  for (const NodeId node : disputed -= reached) reached.set(node, is_reached_by(node));
  return reached;
}

}  // namespace berth::cluster
