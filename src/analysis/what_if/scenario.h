// Reads the values of the what-if flags against a cluster. An error does not name its flag.
#pragma once

#include "analysis/what_if/what_if.h"

namespace berth::analysis {

// The nodes that a name, or a label selector in kubectl's notation, stands for. None is an error.
Result<NodeSet> choose_nodes(const Cluster& cluster, std::string_view text);

constexpr int32_t kMostNewNodes = 50'000;

struct NodeOrder {
  NodePtr model;
  int32_t count = 0;
};

// NODE=COUNT. The model may be one of the manifests.
Result<NodeOrder> parse_node_order(const Cluster& cluster, std::span<const Manifest> manifests,
                                   std::string_view text);

// KIND/NAME=N. Returns the manifests with that workload among them, at that count.
Result<std::vector<Manifest>> with_scale(const ClusterSnapshot& snapshot, std::vector<Manifest> manifests,
                                         const Scenario& scenario, std::string_view text);

}  // namespace berth::analysis
