#include "cluster/node_table.h"

#include "base/prefetch.h"

namespace berth::cluster {
namespace {

bool selected_alike(const Node& a, const Node& b) {
  return a.meta.labels == b.meta.labels && a.meta.annotations == b.meta.annotations && a.taints == b.taints &&
         a.unschedulable == b.unschedulable && a.conditions == b.conditions &&
         a.declared_features == b.declared_features;
}

}  // namespace

NodeId NodeTable::find(const Symbol& name) const {
  const NodeId* id = lookup(ids_, name);
  return id != nullptr && present_.contains(*id) ? *id : kNoNode;
}

void NodeTable::prefetch_labels_after(NodeId id) const {
  constexpr size_t kStride = 6;
  if (id + 3 * kStride >= capacity()) return;
  names_[id + kStride].prefetch();
  if (const Node* node = objects_[id + 3 * kStride].get()) prefetch_line(&node->meta.labels);
  if (const Node* node = objects_[id + 2 * kStride].get()) node->meta.labels.prefetch();
  if (const Node* node = objects_[id + kStride].get())
    prefetch_line(std::to_address(node->meta.labels->begin()));
}

void NodeTable::expect(NodeId id) const {
  expected_ = id;
  prefetch_line(&slots_[id]);
  names_[id].prefetch();
}

NodeId NodeTable::reserve(const Symbol& name) {
  if (expected_ != kNoNode && !name.empty() && names_[expected_] == name) return expected_;
  if (const NodeId* id = lookup(ids_, name)) return *id;
  if (unused_.empty()) grow();
  const NodeId id = unused_.back();
  unused_.pop_back();
  names_[id] = name;
  ids_.emplace(name, id);
  return id;
}

// By one word, since every pass over the nodes pays for unused room.
void NodeTable::grow() {
  const size_t before = capacity();
  names_.resize(before + Bitset::kWordBits);
  objects_.resize(capacity());
  slots_.resize(capacity());
  present_.resize(capacity());
  for (size_t id = capacity(); id > before; --id) unused_.push_back(static_cast<NodeId>(id - 1));
  ++version_;
}

void NodeTable::set_object(NodeId id, NodePtr node) {
  NodePtr& held = objects_[id];
  if (!held || !node || !selected_alike(*held, *node)) ++version_;
  count_ += (node ? 1 : 0) - (held ? 1 : 0);
  present_.set(id, node != nullptr);
  held = std::move(node);
  release_if_unused(id);
}

void NodeTable::add_pod(const PodInfo& pod) {
  constexpr size_t kFewPods = 7;
  std::vector<const PodInfo*>& pods = slots_[pod.node].pods;
  pods.reserve(kFewPods);
  pods.push_back(&pod);
}

void NodeTable::remove_pod(const PodInfo& pod) {
  // From the back, since a transaction takes its pods off in reverse order.
  auto& pods = slots_[pod.node].pods;
  if (const auto found = std::find(pods.rbegin(), pods.rend(), &pod); found != pods.rend())
    pods.erase(std::next(found).base());
  release_if_unused(pod.node);
}

void NodeTable::release(NodeId id) {
  --slots_[id].holds;
  release_if_unused(id);
}

void NodeTable::release_if_unused(NodeId id) {
  Slot& slot = slots_[id];
  if (!slot.pods.empty() || slot.holds > 0 || objects_[id]) return;
  ids_.erase(std::exchange(names_[id], {}));
  slot = {};
  unused_.push_back(id);
}

}  // namespace berth::cluster
