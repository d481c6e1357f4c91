// A whole number for each node, stored as one NodeSet for each binary digit. The highest number among any set
// of nodes, and all the nodes that have it, are then found with one set operation a digit.
#pragma once

#include "cluster/node_set.h"

namespace berth {

class BitPlanes {
 public:
  // No value may be above largest.
  void assign(std::span<const uint64_t> values, uint64_t largest);
  void set(NodeId node, uint64_t value);

  // Leaves in nodes those with the highest value, and returns it. scratch is any other set.
  uint64_t keep_highest(NodeSet& nodes, NodeSet& scratch) const;

 private:
  std::vector<NodeSet> planes_;  // the least significant first
};

}  // namespace berth
