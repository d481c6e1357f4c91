// How many pods of some sort each node has. Sparse, and kept up to date by its owner.
#pragma once

#include <cassert>

#include "base/change_log.h"
#include "base/map.h"
#include "cluster/node_set.h"

namespace berth::cluster {

class NodeCounts {
 public:
  struct Change {
    NodeId node = kNoNode;
    int delta = 0;
  };
  using Changes = ChangeLog<Change, 64>;

  // No entry is zero. Nodes that are not present are included.
  const Map<NodeId, int>& by_node() const { return by_node_; }
  bool empty() const { return by_node_.empty(); }
  int on(NodeId node) const {
    const int* count = lookup(by_node_, node);
    return count != nullptr ? *count : 0;
  }
  const Changes& changes() const { return changes_; }

  void add(NodeId node, int delta) {
    if ((by_node_[node] += delta) == 0) by_node_.erase(node);
    assert(on(node) >= 0);
    changes_.record({node, delta});
  }

 private:
  Map<NodeId, int> by_node_;
  Changes changes_;
};

using NodeCountsPtr = std::shared_ptr<const NodeCounts>;

}  // namespace berth::cluster
