// A whole number for each node, stored as one array for each of its bytes. The highest number among any set
// of nodes, and all the nodes that have it, are then found with one vector pass a byte.
#pragma once

#include "cluster/node_set.h"
#include "engine/room.h"

namespace berth::engine {

class BytePlanes {
 public:
  // nodes is a multiple of a word's bits. The caller then fills each plane.
  void resize(size_t nodes, uint64_t largest);
  size_t bytes() const { return planes_.size(); }
  // Byte 0 is the least significant.
  std::span<uint8_t> plane(size_t byte) { return planes_[byte]; }
  void set(std::span<const NodeId> nodes, std::span<const uint64_t> values);

  // Leaves in nodes those with the highest value, and returns it.
  uint64_t keep_highest(NodeSet& nodes) const;

 private:
  std::vector<std::vector<uint8_t>> planes_;
};

// Makes nodes those whose byte has its top bit.
void gather_top_bits(std::span<const uint8_t> bytes, NodeSet& nodes);
// Adds more to sums, both without their top bits, and makes marked the nodes where either had it.
void add_unmarked(std::span<uint8_t> sums, std::span<const uint8_t> more, NodeSet& marked);

}  // namespace berth::engine
