// What a new node would be: all of it but its name.
#pragma once

#include "cluster/cluster.h"
#include "simulation/room.h"

namespace berth::simulation {

struct NodeTemplate {
  Interned<Labels> labels;
  std::vector<Symbol> name_labels;  // the keys whose value is the node's own name
  Interned<Labels> annotations;
  std::vector<Taint> taints;
  ResourceList allocatable;
  ResourceList capacity;
  Interned<std::vector<Symbol>> declared_features;
  std::shared_ptr<const CSINode> volume_limits;              // may be null
  std::vector<std::shared_ptr<const ResourceSlice>> slices;  // that name the node
  // Those that it gets a copy of: mirror pods, and the pods of DaemonSets that the input lacks.
  std::vector<PodPtr> pods;

  // A healthy node like the model, which need not be in the cluster, with no images.
  static NodeTemplate like(const Cluster& cluster, const Node& model);
  NodePtr named(const Symbol& name) const;
  // Puts in the node, without its pods. The name must be free.
  void add_to(Cluster& cluster, const Symbol& name) const;
};

}  // namespace berth::simulation
