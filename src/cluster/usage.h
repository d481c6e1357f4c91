// How much of each resource each node offers and has given away, as columns.
#pragma once

#include "base/change_log.h"
#include "cluster/node_table.h"
#include "cluster/shares.h"

namespace berth::cluster {

struct ResourceColumn {
  Symbol resource;
  std::vector<int64_t> allocatable;
  std::vector<int64_t> requested;
  std::vector<int64_t> non_zero;  // as requested, but for cpu and memory: see Demand
  std::vector<int64_t> free;      // allocatable - requested

  int nodes_in_use = 0;
  // For Usage::least_free(). Changes only lower it, so after so many it is found afresh.
  mutable int64_t least_free = 0;
  mutable size_t changes_left = 0;
  // For Usage::shares().
  mutable Shares shares;
  mutable uint64_t shares_version = 0;
};

class Usage {
 public:
  using Changes = ChangeLog<NodeId, 4096>;

  explicit Usage(const NodeTable& nodes) : nodes_(nodes) {}

  // All zeros for a resource that no node offers, other than the standard ones: a pod can name any number.
  // Valid until the cluster changes.
  const ResourceColumn& operator[](const Symbol& resource) const {
    const ResourceColumn* found = find(resource);
    return found != nullptr ? *found : zeros_;
  }
  // An amount that every present node is sure to have free.
  int64_t least_free(const ResourceColumn& column) const;
  const Shares& shares(const ResourceColumn& column) const;
  // Asks the CPU for what a pod that is placed on the node would change.
  void prefetch(NodeId node, const Amounts& requested) const;
  // The nodes whose object or pods changed.
  const Changes& changes() const { return changes_; }
  // Past this many changes, a vector loop over all nodes is quicker than patching each.
  size_t worth_patching() const { return nodes_.capacity() / 16; }

  // Each follows the same change to the node table.
  void set_allocatable(NodeId node, const ResourceList& allocatable);
  void add_pod(const PodInfo& pod);
  void remove_pod(const PodInfo& pod);
  // Logs a change to something else that is cached for each node.
  void touch(NodeId node);

 private:
  struct Cell {
    int64_t allocatable;
    int64_t requested;
    int64_t non_zero;
  };

  void fit_capacity() {
    if (zeros_.free.size() != nodes_.capacity()) grow();
  }
  void grow();
  ResourceColumn* find(const Symbol& resource) const {
    for (const auto& each : columns_) {
      if (each->resource == resource) return each.get();
    }
    return nullptr;
  }
  ResourceColumn& column(const Symbol& resource);
  // Returns whether each of its resources has a column.
  bool count(const PodInfo& pod, int sign);
  void count_unoffered(const PodInfo& pod, int sign);
  void recount(NodeId node);
  void drop_unused_columns();
  static Cell cell(const ResourceColumn& column, NodeId node);
  static void store(ResourceColumn& column, NodeId node, const Cell& cell);

  const NodeTable& nodes_;
  std::vector<std::unique_ptr<ResourceColumn>> columns_;
  ResourceColumn zeros_;
  // For each resource that has no column, how many pods request it.
  Map<Symbol, int> unoffered_;
  Changes changes_;
};

}  // namespace berth::cluster
