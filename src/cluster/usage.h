// How much of each resource each node offers and has given away, as columns.
#pragma once

#include "base/change_log.h"
#include "cluster/node_table.h"

namespace berth {

struct ResourceColumn {
  // Below this, the vector loops' floating-point arithmetic gives exactly the integers that Go gives.
  static constexpr int64_t kExactBelow = int64_t{1} << 44;

  Symbol resource;
  std::vector<int64_t> allocatable;
  std::vector<int64_t> requested;
  std::vector<int64_t> non_zero;  // as requested, but for cpu and memory: see Demand

  // The same for the vector loops, which may use them only if is_exact().
  std::vector<double> size;           // allocatable
  std::vector<double> inverse;        // 1 / allocatable, or 0
  std::vector<double> room;           // allocatable - requested
  std::vector<double> non_zero_room;  // allocatable - non_zero

  int huge_nodes = 0;
  int nodes_in_use = 0;

  bool is_exact() const { return huge_nodes == 0; }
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
