// Works out what a pool's new nodes would be, from its declaration and from the nodes that there are.
#pragma once

#include "simulation/pools/node_pools.h"

namespace berth::simulation {

// The type as the node shows it: its amounts, and the labels that go with its hardware.
NodeType type_shown_by(const NodePtr& node);

// The same node, with other hardware.
NodeTemplate with_type(const Cluster& cluster, NodeTemplate from, const NodeType& type);

Offering offering_of(const Symbol& pool, NodeTemplate from, std::optional<double> price);

// Gives each pool its offerings. claimed are the types that Karpenter's NodeClaims show.
void add_offerings(const Cluster& cluster, NodePools& pools, std::span<const NodeType> claimed);

}  // namespace berth::simulation
