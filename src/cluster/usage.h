// How much of each resource each node offers and has given away, as columns.
#pragma once

#include "base/change_log.h"
#include "cluster/node_table.h"

namespace berth {

struct ResourceColumn {
  Symbol resource;
  std::vector<int64_t> allocatable;
  std::vector<int64_t> requested;
  std::vector<int64_t> non_zero;  // as requested, but for cpu and memory: see Demand
  std::vector<int64_t> free;      // allocatable - requested

  // For the scorers' vector loops: one unit, requested and non_zero, each in percent of allocatable, or 0 if
  // there is none.
  std::vector<float> unit_percent;
  std::vector<float> requested_percent;
  std::vector<float> non_zero_percent;

  int nodes_in_use = 0;
};

class Usage {
 public:
  using Changes = ChangeLog<NodeId, 4096>;

  explicit Usage(const NodeTable& nodes) : nodes_(nodes) {}

  // All zeros for a resource that nothing names. Valid until the cluster changes.
  const ResourceColumn& operator[](const Symbol& resource) const;
  // The nodes whose object or pods changed.
  const Changes& changes() const { return changes_; }
  // Past this many changes, a vector loop over all nodes is quicker than patching each.
  size_t worth_patching() const { return nodes_.capacity() / 16; }

  // Each follows the same change to the node table.
  void set_allocatable(NodeId node, const ResourceList& allocatable);
  void add_pod(const PodInfo& pod);
  void remove_pod(const PodInfo& pod);
  // Logs a change to something else that a local score reads.
  void touch(NodeId node);

 private:
  struct Cell {
    int64_t allocatable;
    int64_t requested;
    int64_t non_zero;
  };

  void fit_capacity();
  ResourceColumn& column(const Symbol& resource);
  void count(const PodInfo& pod, int sign);
  void recount(NodeId node);
  void drop_unused_columns();
  static Cell cell(const ResourceColumn& column, NodeId node);
  static void store(ResourceColumn& column, NodeId node, const Cell& cell);

  const NodeTable& nodes_;
  std::vector<std::unique_ptr<ResourceColumn>> columns_;
  ResourceColumn zeros_;
  Changes changes_;
};

}  // namespace berth
