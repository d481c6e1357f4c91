// Gives each node its index, and lists its pods. A name has an index while it has a Node object, a pod or a
// hold, since pods can be seen before their node and can outlast it; only nodes with an object are present.
#pragma once

#include "api/core/node.h"
#include "base/map.h"
#include "cluster/pod_info.h"

namespace berth::cluster {

class NodeTable {
 public:
  // The length of every column: a multiple of 64 that only grows.
  size_t capacity() const { return names_.size(); }
  const NodeSet& present() const { return present_; }
  int count() const { return count_; }
  // Rises when the capacity changes, a node comes or goes, or anything in one changes but its allocatable and
  // images.
  uint64_t version() const { return version_; }

  // kNoNode unless it is present.
  NodeId find(const Symbol& name) const;
  // id must be present.
  const Node& operator[](NodeId id) const { return *objects_[id]; }
  const NodePtr& object(NodeId id) const { return objects_[id]; }
  const Symbol& name(NodeId id) const { return names_[id]; }
  // In no particular order.
  const std::vector<const PodInfo*>& pods(NodeId id) const { return slots_[id].pods; }

  // For a loop over all nodes, in order, that reads their names or labels.
  void prefetch_labels_after(NodeId id) const;
  // Says which node's name reserve() is about to get, which spares it a search.
  void expect(NodeId id) const;
  // The name's index, which must next be given a node, a pod or a hold.
  NodeId reserve(const Symbol& name);
  // Null takes the object away.
  void set_object(NodeId id, NodePtr node);
  void add_pod(const PodInfo& pod);
  void remove_pod(const PodInfo& pod);
  void hold(NodeId id) { ++slots_[id].holds; }
  void release(NodeId id);

 private:
  struct Slot {
    std::vector<const PodInfo*> pods;
    int holds = 0;
  };

  void grow();
  void release_if_unused(NodeId id);

  // Apart, so that the CPU can fetch a name and a slot side by side.
  std::vector<Symbol> names_;
  std::vector<NodePtr> objects_;
  std::vector<Slot> slots_;
  Map<Symbol, NodeId> ids_;
  std::vector<NodeId> unused_;
  NodeSet present_;
  mutable NodeId expected_ = kNoNode;
  int count_ = 0;
  uint64_t version_ = 1;
};

}  // namespace berth::cluster
