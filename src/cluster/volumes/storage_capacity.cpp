#include "cluster/volumes/storage_capacity.h"

namespace berth::cluster {

std::span<const int64_t> StorageCapacity::largest_volumes(const Symbol& storage_class) const {
  Column* column = lookup(by_class_, storage_class);
  if (column == nullptr) return {};
  if (std::exchange(column->nodes_version, nodes_.version()) == nodes_.version()) return column->bytes;
  column->bytes.assign(nodes_.capacity(), 0);
  column->totals.assign(nodes_.capacity(), 0);
  for (auto& [key, report] : column->reports) {
    for (const NodeId node : nodes_of(report)) {
      auto held = std::tie(column->bytes[node], column->totals[node]);
      if (held < std::tie(report.bytes, report.total)) held = std::tie(report.bytes, report.total);
    }
  }
  return column->bytes;
}

int64_t StorageCapacity::total_on(const Symbol& storage_class, NodeId node) const {
  return largest_volumes(storage_class).empty() ? 0 : by_class_.at(storage_class).totals[node];
}

const std::vector<NodeId>& StorageCapacity::nodes_of(Report& report) const {
  if (std::exchange(report.nodes_version, nodes_.version()) == nodes_.version()) return report.nodes;
  report.nodes.clear();
  for (const NodeId node : index_.matching(*report.topology)) report.nodes.push_back(node);
  return report.nodes;
}

void StorageCapacity::count(const CSIStorageCapacity& capacity, int sign) {
  if (!capacity.node_topology || !capacity.largest_volume) return;
  Column& column = by_class_[capacity.storage_class];
  column.nodes_version = 0;
  if (sign > 0) {
    column.reports[capacity.meta.key()] = {&*capacity.node_topology, capacity.largest_volume->units(),
                                           capacity.total.units()};
    return;
  }
  column.reports.erase(capacity.meta.key());
  if (column.reports.empty()) by_class_.erase(capacity.storage_class);
}

}  // namespace berth::cluster
