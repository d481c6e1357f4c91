// A whole number for each node, stored as one NodeSet for each binary digit. The highest number among any set
// of nodes, and all the nodes that have it, are then found with one set operation a digit.
#pragma once

#include "cluster/node_set.h"

namespace berth {

class BitPlanes {
 public:
  // Is then filled a byte at a time: byte 0 of every node's number, and so on.
  void resize(size_t nodes, uint64_t largest);
  size_t bytes() const;
  void assign_byte(size_t byte, std::span<const uint8_t> values);
  void set(NodeId node, uint64_t value);

  // Leaves in nodes those with the highest value, and returns it. scratch is any other set.
  uint64_t keep_highest(NodeSet& nodes, NodeSet& scratch) const;

 private:
  std::vector<NodeSet> planes_;  // the least significant first
};

}  // namespace berth
