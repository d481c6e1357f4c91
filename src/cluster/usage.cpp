#include "cluster/usage.h"

namespace berth {
namespace {

void resize(ResourceColumn& column, size_t capacity) {
  for (auto* cells : {&column.allocatable, &column.requested, &column.non_zero, &column.free})
    cells->resize(capacity);
  for (auto* cells : {&column.unit_percent, &column.requested_percent, &column.non_zero_percent})
    cells->resize(capacity);
}

int64_t capped_sum(int64_t a, int64_t b) { return std::min(a + b, kLargestAmount); }

}  // namespace

const ResourceColumn& Usage::operator[](const Symbol& resource) const {
  for (const auto& each : columns_) {
    if (each->resource == resource) return *each;
  }
  return zeros_;
}

ResourceColumn& Usage::column(const Symbol& resource) {
  for (const auto& each : columns_) {
    if (each->resource == resource) return *each;
  }
  ResourceColumn& added = *columns_.emplace_back(std::make_unique<ResourceColumn>(zeros_));
  added.resource = resource;
  return added;
}

void Usage::fit_capacity() {
  if (zeros_.free.size() == nodes_.capacity()) return;
  resize(zeros_, nodes_.capacity());
  for (const auto& each : columns_) resize(*each, nodes_.capacity());
  changes_.invalidate();
}

Usage::Cell Usage::cell(const ResourceColumn& column, NodeId node) {
  return {column.allocatable[node], column.requested[node], column.non_zero[node]};
}

void Usage::store(ResourceColumn& column, NodeId node, const Cell& cell) {
  const auto in_use = [](const Cell& each) {
    return (each.allocatable | each.requested | each.non_zero) != 0 ? 1 : 0;
  };
  column.nodes_in_use += in_use(cell) - in_use(Usage::cell(column, node));
  column.allocatable[node] = cell.allocatable;
  column.requested[node] = cell.requested;
  column.non_zero[node] = cell.non_zero;
  column.free[node] = cell.allocatable - cell.requested;
  const double unit = cell.allocatable == 0 ? 0 : 100 / static_cast<double>(cell.allocatable);
  column.unit_percent[node] = static_cast<float>(unit);
  column.requested_percent[node] = static_cast<float>(unit * static_cast<double>(cell.requested));
  column.non_zero_percent[node] = static_cast<float>(unit * static_cast<double>(cell.non_zero));
}

void Usage::set_allocatable(NodeId node, const ResourceList& allocatable) {
  fit_capacity();
  for (const auto& entry : allocatable) column(entry.first);
  for (const auto& each : columns_) {
    Cell changed = cell(*each, node);
    changed.allocatable =
        std::min(resource::amount(each->resource, allocatable.get(each->resource)), kLargestAmount - 1);
    store(*each, node, changed);
  }
  drop_unused_columns();
  changes_.record_once(node);
}

void Usage::count(const PodInfo& pod, int sign) {
  for (const auto& [name, value] : pod.demand->requested) {
    ResourceColumn& target = column(name);
    Cell changed = cell(target, pod.node);
    changed.requested = capped_sum(changed.requested, sign * value);
    if (name != resource::cpu() && name != resource::memory()) changed.non_zero = changed.requested;
    store(target, pod.node, changed);
  }
  for (const auto& [name, value] : pod.demand->non_zero) {
    ResourceColumn& target = column(name);
    Cell changed = cell(target, pod.node);
    changed.non_zero = capped_sum(changed.non_zero, sign * value);
    store(target, pod.node, changed);
  }
}

void Usage::add_pod(const PodInfo& pod) {
  fit_capacity();
  count(pod, 1);
  changes_.record_once(pod.node);
}

void Usage::remove_pod(const PodInfo& pod) {
  const bool capped = std::ranges::any_of(columns_, [&](const auto& each) {
    return each->requested[pod.node] == kLargestAmount || each->non_zero[pod.node] == kLargestAmount;
  });
  if (capped) {
    recount(pod.node);
  } else {
    count(pod, -1);
  }
  drop_unused_columns();
  changes_.record_once(pod.node);
}

void Usage::touch(NodeId node) {
  fit_capacity();
  changes_.record_once(node);
}

// Nothing can be subtracted from a sum that was capped.
void Usage::recount(NodeId node) {
  for (const auto& each : columns_) store(*each, node, {each->allocatable[node], 0, 0});
  for (const PodInfo* pod : nodes_.pods(node)) count(*pod, 1);
}

void Usage::drop_unused_columns() {
  std::erase_if(columns_, [](const auto& each) { return each->nodes_in_use == 0; });
}

}  // namespace berth
