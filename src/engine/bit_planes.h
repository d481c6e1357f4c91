// A whole number for each node, stored as one NodeSet for each binary digit. The highest number among any set
// of nodes, and all the nodes that have it, are then found with one set operation a digit.
#pragma once

#include "cluster/node_set.h"

namespace berth {

// Makes nodes those whose byte has the bit. The length is a multiple of a word's bits.
void gather_bit(std::span<const uint8_t> bytes, int bit, NodeSet& nodes);

class BitPlanes {
 public:
  // Is then filled a byte at a time: byte 0 of every node's number, and so on.
  void resize(size_t nodes, uint64_t largest);
  size_t bytes() const;
  void assign_byte(size_t byte, std::span<const uint8_t> values);
  void set(std::span<const NodeId> nodes, std::span<const uint64_t> values);

  // Leaves in nodes those with the highest value, and returns it. scratch is any other set.
  uint64_t keep_highest(NodeSet& nodes, NodeSet& scratch) const;

 private:
  std::vector<NodeSet> planes_;     // the least significant first
  std::vector<uint8_t> low_bytes_;  // so that a change touches only the planes that differ
};

}  // namespace berth
