#include "cluster/usage.h"

#include <cassert>

#include "base/prefetch.h"

namespace berth::cluster {
namespace {

void resize(ResourceColumn& column, size_t capacity) {
  for (auto* cells : {&column.allocatable, &column.requested, &column.non_zero, &column.free})
    cells->resize(capacity);
}

int64_t capped_sum(int64_t a, int64_t b) { return std::min(a + b, kLargestAmount); }

}  // namespace

int64_t Usage::least_free(const ResourceColumn& column) const {
  if (&column == &zeros_) return 0;
  if (column.changes_left > 0) return column.least_free;
  column.least_free = kLargestAmount;
  for (const NodeId node : nodes_.present())
    column.least_free = std::min(column.least_free, column.free[node]);
  column.changes_left = nodes_.capacity();
  return column.least_free;
}

const Shares& Usage::shares(const ResourceColumn& column) const {
  const auto patch = [&column](NodeId node) { column.shares.patch(column, node); };
  if (!changes_.replay(column.shares_version, nodes_.capacity() / 2, patch)) column.shares.rebuild(column);
  column.shares_version = changes_.version();
  return column.shares;
}

void Usage::prefetch(NodeId node, const Amounts& requested) const {
  for (const Amount& amount : requested) {
    const ResourceColumn& column = (*this)[amount.resource];
    for (const auto* cells : {&column.allocatable, &column.requested, &column.non_zero, &column.free})
      prefetch_line(&(*cells)[node]);
  }
}

ResourceColumn& Usage::column(const Symbol& resource) {
  if (ResourceColumn* found = find(resource)) return *found;
  ResourceColumn& added = *columns_.emplace_back(std::make_unique<ResourceColumn>(zeros_));
  added.resource = resource;
  added.shares_version = Changes::kNever;
  if (unoffered_.erase(resource) == 0) return added;
  for (NodeId node = 0; node < nodes_.capacity(); ++node) {
    int64_t sum = 0;
    for (const PodInfo* pod : nodes_.pods(node))
      sum = capped_sum(sum, amount_of(pod->demand->requested, resource));
    store(added, node, {0, sum, sum});
  }
  changes_.invalidate();
  return added;
}

void Usage::grow() {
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
  assert(cell.requested >= 0 && cell.requested <= kLargestAmount && cell.allocatable < kLargestAmount);
  column.nodes_in_use += in_use(cell) - in_use(Usage::cell(column, node));
  column.allocatable[node] = cell.allocatable;
  column.requested[node] = cell.requested;
  column.non_zero[node] = cell.non_zero;
  column.free[node] = cell.allocatable - cell.requested;
  column.least_free = std::min(column.least_free, column.free[node]);
  column.changes_left -= column.changes_left > 0 ? 1 : 0;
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

bool Usage::count(const PodInfo& pod, int sign) {
  bool is_all_offered = true;
  const Demand& demand = *pod.demand;
  const auto add = [&](const Symbol& name, int64_t requested, int64_t non_zero) {
    ResourceColumn* found = find(name);
    if (found == nullptr && resource::is_scalar(name)) {
      is_all_offered = false;
      return;
    }
    ResourceColumn& target = found != nullptr ? *found : column(name);
    const Cell before = cell(target, pod.node);
    store(target, pod.node,
          {before.allocatable, capped_sum(before.requested, sign * requested),
           capped_sum(before.non_zero, sign * non_zero)});
  };
  const std::optional<Amounts>& nominal = demand.own_non_zero;
  for (const auto& [name, value] : demand.requested)
    add(name, value, nominal && resource::is_cpu_or_memory(name) ? amount_of(*nominal, name) : value);
  for (const auto& [name, value] : nominal ? *nominal : std::span<const Amount>()) {
    if (amount_of(demand.requested, name) == 0) add(name, 0, value);
  }
  return is_all_offered;
}

void Usage::count_unoffered(const PodInfo& pod, int sign) {
  for (const Amount& amount : pod.demand->requested) {
    if (find(amount.resource) != nullptr || !resource::is_scalar(amount.resource)) continue;
    if ((unoffered_[amount.resource] += sign) == 0) unoffered_.erase(amount.resource);
  }
}

void Usage::add_pod(const PodInfo& pod) {
  fit_capacity();
  if (!count(pod, 1)) count_unoffered(pod, 1);
  changes_.record_once(pod.node);
}

void Usage::remove_pod(const PodInfo& pod) {
  count_unoffered(pod, -1);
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

}  // namespace berth::cluster
