// Tells a node that stands out from one that is only larger, or is set aside for other work.
// A node's peers are the other nodes with the same taints that take pods.
#pragma once

#include "analysis/room.h"
#include "cluster/node_table.h"

namespace berth::analysis {

// What one node's peers make ordinary for it, scaled to its size.
struct Norm {
  int64_t peers = 0;
  int64_t usual = 0;  // the peers' upper quartile, or their median if the node is crowded
  int64_t level = 0;  // the same, or an even share of what it and they have if that is more
  bool is_median = false;

  // The most that does not stand out.
  int64_t limit() const;
};

class Peers {
 public:
  explicit Peers(const NodeTable& nodes);

  // Both go by NodeId.
  std::vector<Norm> norms(std::span<const int64_t> counts) const;
  // How many times larger than the median node it is, in both cpu and memory. At least 1, since pods that
  // request nothing are spread without regard to size.
  double size(NodeId node) const { return sizes_[node]; }

 private:
  struct Pool {
    std::vector<NodeId> open;    // those that take pods, and so set the norm
    std::vector<NodeId> closed;  // those that are only held to it
  };

  void add_norms(const Pool& pool, std::span<const int64_t> counts, std::span<Norm> norms) const;

  std::vector<double> sizes_;
  std::vector<Pool> pools_;
};

}  // namespace berth::analysis
