// A small count for each node, kept so that the median of any set of nodes takes a few set operations.
#pragma once

#include "base/prefetch.h"
#include "cluster/node_set.h"

namespace berth::cluster {

class CountColumn {
 public:
  // Only grows.
  void resize(size_t capacity) {
    if (capacity != counts_.size()) grow(capacity);
  }
  // By one, up or down.
  void add(NodeId node, int sign);

  int32_t operator[](NodeId node) const { return counts_[node]; }
  void prefetch(NodeId node) const { prefetch_line(&counts_[node]); }
  // The lower one, if there are two.
  int32_t median(const NodeSet& nodes) const;

 private:
  struct Level {
    NodeSet nodes;
    int members = 0;
  };

  void grow(size_t capacity);

  std::vector<int32_t> counts_;
  std::vector<Level> above_;  // above_[n] has the nodes whose count is more than n
};

}  // namespace berth::cluster
