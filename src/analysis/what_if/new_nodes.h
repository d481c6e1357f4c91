// Nodes that join the cluster as copies of one that it has.
#pragma once

#include "analysis/what_if/scenario.h"
#include "simulation/node_template.h"

namespace berth::analysis {

struct NewNode {
  Symbol name;
  std::shared_ptr<const NodeTemplate> from;
};

// They are named after the model.
std::vector<NewNode> add_nodes(Cluster& cluster, const NodeOrder& order);

// The cluster's DaemonSets that are not among the manifests.
std::vector<WorkloadPtr> unapplied_daemon_sets(const Cluster& cluster, std::span<const Manifest> manifests);

struct DaemonPods {
  Replicas created;
  std::vector<Outcome> rejected;
};

// Creates the pods that the cluster's DaemonSets, but for those among the manifests, want on the new nodes.
// The pods of each node's template are copied, unless the manifests have brought their DaemonSet.
DaemonPods start_daemons(SimulatedApiServer& api_server, std::span<const NewNode> nodes,
                         std::span<const Manifest> manifests);

}  // namespace berth::analysis
