// Nodes that join the cluster as copies of one that it has.
#pragma once

#include "analysis/scenario.h"

namespace berth {

struct NewNode {
  Symbol name;
  Symbol model;
};

// Each has the model's labels, taints, allocatable and volume limits. It is healthy and holds no images.
std::vector<NewNode> add_nodes(Cluster& cluster, const NodeOrder& order);

// The cluster's DaemonSets that are not among the manifests.
std::vector<WorkloadPtr> unapplied_daemon_sets(const Cluster& cluster, std::span<const Manifest> manifests);
// The pods of a model that each of its copies gets a copy of.
std::vector<PodPtr> node_bound_pods(const Cluster& cluster, const Symbol& model);

struct DaemonPods {
  Replicas created;
  std::vector<Outcome> rejected;
};

// Creates the pods that the cluster's DaemonSets, but for those among the manifests, want on the new nodes.
// The model's mirror pods are copied, and so are its DaemonSet pods where the input lacks their DaemonSet.
DaemonPods start_daemons(Stage& stage, std::span<const NewNode> nodes, std::span<const Manifest> manifests);

}  // namespace berth
