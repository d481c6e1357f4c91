#include "plugins/devices/allocatable_nodes.h"

namespace berth::plugins {
namespace {

// The picks have been taken from free.
PackingRank packing_rank(const DeviceNeeds& needs, std::span<const Allocator::Pick> picks,
                         const FreeDevices& free) {
  PackingRank rank;
  auto request = needs.requests().begin();
  for (size_t i = 0; i < picks.size(); ++i) {
    while (picks[i].alternative >= request->end) ++request;
    if (i == 0 || picks[i].alternative != picks[i - 1].alternative)
      rank.passed_over += picks[i].alternative - request->begin;
    if (!picks[i].use.request->admin_access)
      rank.size = std::min(rank.size + std::clamp<int64_t>(free[picks[i].use.device].size, 0, kLargestAmount),
                           kLargestAmount);
  }
  bool was_in_use = false;
  for (size_t device = 0; device < free.size(); ++device) {
    const auto is_of_its_driver = [&](const Allocator::Pick& pick) {
      const ReachedDevice& picked = free[pick.use.device];
      return picked.slice->driver == free[device].slice->driver && picked.is_local() &&
             !pick.use.request->admin_access;
    };
    if (!free[device].is_local() || std::ranges::none_of(picks, is_of_its_driver)) continue;
    was_in_use = was_in_use || !free[device].holders->empty();
    rank.breaks_node = !was_in_use;
    rank.left_free += free.is_in_use(device) ? 0 : 1;
  }
  return rank;
}

}  // namespace

void AllocatableNodes::search(const NodeSet& nodes, Allocator& allocator, FreeDevices& free) {
  forget_changed();
  scratch_ = nodes;
  scratch_ -= known_;
  for (const NodeId node : scratch_) learn(node, allocator, free);
}

Allocator::Outcome AllocatableNodes::search(NodeId node, Allocator& allocator, FreeDevices& free) {
  forget_changed();
  if (!known_.contains(node)) learn(node, allocator, free);
  if (fitting_.contains(node)) return Allocator::Outcome::Found;
  return failing_.contains(node) ? Allocator::Outcome::Error : Allocator::Outcome::None;
}

void AllocatableNodes::forget_changed() {
  const DeviceIndex::Changes& changes = cluster_->devices().changes();
  const size_t capacity = cluster_->nodes().capacity();
  if (rank_of_.size() != capacity ||
      !changes.replay(version_, SIZE_MAX, [this](NodeId node) { forget(node); })) {
    for (NodeSet* set : {&known_, &fitting_, &failing_}) set->clear(capacity);
    by_rank_.clear();
    rank_of_.assign(capacity, nullptr);
  }
  version_ = changes.version();
}

void AllocatableNodes::forget(NodeId node) {
  for (NodeSet* set : {&known_, &fitting_, &failing_}) set->erase(node);
  if (NodeSet* peers = std::exchange(rank_of_[node], nullptr)) peers->erase(node);
}

void AllocatableNodes::learn(NodeId node, Allocator& allocator, FreeDevices& free) {
  free.reset(cluster_->devices().of(node));
  const Allocator::Outcome outcome = allocator.solve(needs_, node, free, order_);
  known_.insert(node);
  if (outcome == Allocator::Outcome::Error) failing_.insert(node);
  if (outcome != Allocator::Outcome::Found) return;
  fitting_.insert(node);
  // Ranks that no node has any more are kept for their memory, but not for ever.
  if (by_rank_.size() > rank_of_.size())
    std::erase_if(by_rank_, [](const auto& each) { return each.second.empty(); });
  NodeSet& peers =
      by_rank_.try_emplace(packing_rank(needs_, allocator.picks(), free), rank_of_.size()).first->second;
  peers.insert(node);
  rank_of_[node] = &peers;
}

DeviceSearch& DeviceSearch::of(const Cluster& cluster) {
  std::any& cache = cluster.devices().plugin_cache();
  if (!cache.has_value()) cache = std::make_shared<DeviceSearch>(cluster);
  return *std::any_cast<std::shared_ptr<DeviceSearch>&>(cache);
}

void DeviceSearch::drop_stale() {
  const ObjectStore& objects = cluster_.objects();
  const uint64_t version = objects.version(Kind::DeviceClass) + objects.version(Kind::DeviceTaintRule) +
                           feature_changes_ + selectors_.trim(cluster_.devices().published());
  as_published_.expire(version);
  smallest_first_.expire(version);
}

std::shared_ptr<AllocatableNodes> DeviceSearch::nodes_for(const DeviceClaims& claims,
                                                          const Features& features, Allocator::Order order) {
  if (!features_.has_same_rules(features)) {
    features_ = features;
    ++feature_changes_;
    drop_stale();
  }
  return (order == Allocator::Order::AsPublished ? as_published_ : smallest_first_).get(claims, [&] {
    return AllocatableNodes(cluster_, DeviceNeeds(cluster_, features, selectors_, claims), order);
  });
}

}  // namespace berth::plugins
