// What pods take with them, or leave behind, when they go from a set of nodes.
#pragma once

#include "analysis/what_if/what_if.h"

namespace berth::analysis {

// leaving is all the nodes that are drained or lost.
std::vector<LeftData> data_left_by(const Cluster& cluster, const PodPtr& pod, const NodeSet& leaving);

void cordon_node(Cluster& cluster, NodeId id);

// The flags that kubectl drain needs for nodes with these pods.
std::vector<std::string> drain_flags_for(std::span<const PodPtr> pods);

// What each node offers, and what its pods request now, which goes to `before`. By name.
std::vector<NodeChange> measure_nodes(const Cluster& cluster);

}  // namespace berth::analysis
