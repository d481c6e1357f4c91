// The largest volume of each class that can be provisioned for each node, by the CSIStorageCapacity objects.
#pragma once

#include "api/storage/storage.h"
#include "cluster/node_index.h"

namespace berth::cluster {

class StorageCapacity {
 public:
  StorageCapacity(const NodeTable& nodes, const NodeIndex& index) : nodes_(nodes), index_(index) {}

  // In bytes by node, or empty if nothing is reported for the class. Valid until the cluster changes.
  std::span<const int64_t> largest_volumes(const Symbol& storage_class) const;
  // The whole capacity in the report that allows the largest volume there, or 0.
  int64_t total_on(const Symbol& storage_class, NodeId node) const;

  // sign is 1 for an object that has come, and -1 for one that goes.
  void count(const CSIStorageCapacity& capacity, int sign);

 private:
  struct Report {
    const Selector* topology = nullptr;
    int64_t bytes = 0;
    int64_t total = 0;
    std::vector<NodeId> nodes;
    uint64_t nodes_version = 0;
  };

  struct Column {
    Map<ObjectKey, Report> reports;
    std::vector<int64_t> bytes;
    std::vector<int64_t> totals;
    uint64_t nodes_version = 0;  // 0 once a report has changed
  };

  const std::vector<NodeId>& nodes_of(Report& report) const;

  const NodeTable& nodes_;
  const NodeIndex& index_;
  mutable Map<Symbol, Column> by_class_;
};

}  // namespace berth::cluster
