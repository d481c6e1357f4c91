// Which nodes hold an image.
#pragma once

#include "base/cache.h"
#include "cluster/node_table.h"

namespace berth::cluster {

class ImageIndex {
 public:
  struct Holders {
    NodeSet nodes;
    int count = 0;
    int64_t size = 0;  // the largest that any of them reports
  };

  explicit ImageIndex(const NodeTable& nodes) : nodes_(nodes) {}

  bool empty() const { return sizes_.empty(); }
  // Null if no node lists exactly this name.
  std::shared_ptr<const Holders> holders(const Symbol& name) const;

  // Either node may be null.
  void replace(NodeId id, const Node* before, const Node* after);

 private:
  const NodeTable& nodes_;
  Map<Symbol, Map<NodeId, int64_t>> sizes_;
  uint64_t version_ = 0;
  mutable Cache<Symbol, Holders> holders_;
};

}  // namespace berth::cluster
