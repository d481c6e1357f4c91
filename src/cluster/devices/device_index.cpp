#include "cluster/devices/device_index.h"

#include <cassert>

namespace berth::cluster {

const NodeDevices& DeviceIndex::of(NodeId node) const {
  assert(nodes_.present().contains(node));
  by_node_.resize(nodes_.capacity());
  std::unique_ptr<NodeDevices>& devices = by_node_[node];
  if (devices) return *devices;
  const std::span<const PoolKey> local = local_pools_.at(nodes_.name(node));
  std::vector<PoolKey> keys(local.begin(), local.end());
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  std::erase_if(keys, [this](const PoolKey& key) { return network_pools_.contains(key); });
  for (const auto& entry : network_pools_) keys.push_back(entry.first);
  std::vector<DevicePool*> pools;
  pools.reserve(keys.size());
  for (const PoolKey& key : keys) pools.push_back(pools_.at(key).get());
  devices = std::make_unique<NodeDevices>(gather_devices(nodes_[node].meta, pools));
  return *devices;
}

AllocationPtr DeviceIndex::allocation_of(const ResourceClaim& claim) const {
  if (claim.allocation) return claim.allocation;
  for (const PodInfo* pod : assumed_users(claim.meta.key())) {
    for (const DeviceChoice& choice : pod->devices) {
      const ObjectMeta& chosen = choice.claim->meta;
      if (chosen.name == claim.meta.name && chosen.uid == claim.meta.uid) return choice.allocation;
    }
  }
  return nullptr;
}

bool DeviceIndex::is_used_only_by(const ObjectKey& claim, PodTest test) const {
  const std::span<const PodInfo* const> assumed = assumed_users(claim);
  const auto* stored = objects_.find<ResourceClaim>(claim);
  if (!std::ranges::all_of(assumed, test)) return false;
  if (stored == nullptr || stored->reserved_for.empty()) return !assumed.empty();
  return std::ranges::all_of(stored->reserved_for, [&](const ClaimConsumer& consumer) {
    const PodInfo* pod = pods_.find({claim.ns, consumer.name});
    return consumer.is_pod && test(pod != nullptr && consumer.is(pod->meta()) ? pod : nullptr);
  });
}

// Of several that name one resource, the newest serves it, and then the first by name.
const DeviceClass* DeviceIndex::class_serving(const Symbol& resource) const {
  if (const uint64_t version = objects_.version(Kind::DeviceClass);
      std::exchange(serving_version_, version) != version) {
    serving_.clear();
    for (const auto& [key, object] : objects_.all(Kind::DeviceClass)) {
      const auto* each = static_cast<const DeviceClass*>(object.get());
      serving_[Symbol("deviceclass.resource.kubernetes.io/" + key.name.str())] = each;
      if (each->extended_resource.empty()) continue;
      const DeviceClass*& rival = serving_[each->extended_resource];
      if (rival == nullptr ||
          std::tie(each->meta.created, rival->meta.name) > std::tie(rival->meta.created, each->meta.name))
        rival = each;
    }
  }
  const auto* found = serving_.empty() ? nullptr : lookup(serving_, resource);
  return found != nullptr ? *found : nullptr;
}

void DeviceIndex::for_each_held(FunctionRef<void(const ObjectKey&, const DeviceId&)> visit) const {
  for (const auto& [key, pool] : pools_) {
    for (const auto& [name, holders] : pool->holders) {
      for (auto each = holders->begin(); each != holders->end(); ++each) {
        if (std::ranges::find(holders->begin(), each, each->claim, &DeviceHolder::claim) == each)
          visit(each->claim, each->result->device);
      }
    }
  }
}

void DeviceIndex::count(const PodInfo& pod, int sign) {
  for (const DeviceChoice& choice : pod.devices) {
    const ObjectKey claim = choice.claim->meta.key();
    assumed_.count(claim, &pod, sign);
    count(claim, *choice.allocation, sign);
  }
}

// The new comes first, so that a claim which keeps its devices changes nothing.
void DeviceIndex::replace(const Object* before, const Object* after) {
  for (const auto& [object, sign] : {std::pair(after, 1), std::pair(before, -1)}) {
    if (object == nullptr) continue;
    if (object->kind == Kind::ResourceSlice) count_slice(static_cast<const ResourceSlice&>(*object), sign);
    if (object->kind != Kind::ResourceClaim) continue;
    if (const AllocationPtr& allocation = static_cast<const ResourceClaim*>(object)->allocation)
      count(object->meta.key(), *allocation, sign);
  }
}

void DeviceIndex::node_changed(NodeId node) {
  if (by_node_.empty()) return;
  if (node < by_node_.size()) by_node_[node].reset();
  changes_.record_once(node);
}

void DeviceIndex::count_slice(const ResourceSlice& slice, int sign) {
  const PoolKey key{slice.driver, slice.pool};
  DevicePool& its = pool(key);
  if (!slice.reach.node.empty()) {
    local_pools_.count(slice.reach.node, key, sign);
  } else if ((network_pools_[key] += sign) == 0) {
    network_pools_.erase(key);
  }
  if (sign > 0) {
    published_ += slice.devices.size();
    const auto name_of = [](const ResourceSlice* each) { return each->meta.name.view(); };
    its.slices.insert(std::ranges::upper_bound(its.slices, name_of(&slice), {}, name_of), &slice);
    return pool_changed(its, true);
  }
  published_ -= slice.devices.size();
  pool_changed(its, true);
  its.slices.erase(std::ranges::find(its.slices, &slice));
  drop_if_unused(key, its);
}

void DeviceIndex::count(const ObjectKey& claim, const Allocation& allocation, int sign) {
  for (const AllocatedDevice& result : allocation.results) {
    if (result.admin_access) continue;
    const PoolKey key{result.device.driver, result.device.pool};
    DevicePool& its = pool(key);
    DeviceHolders& holders = its.holders_of(result.device.name);
    DeviceHolder holder{claim, &result};
    if (sign < 0) {
      const auto found = std::ranges::find_if(
          holders, [&](const DeviceHolder& each) { return each.result == &result && each.claim == claim; });
      assert(found != holders.end());
      holders.erase(found);
    }
    if (std::ranges::none_of(holders, [&](const DeviceHolder& each) { return each.holds_same(holder); })) {
      releases_ += sign < 0 ? 1 : 0;
      pool_changed(its, false);
    }
    if (sign > 0) holders.push_back(std::move(holder));
    if (its.slices.empty()) drop_if_unused(key, its);
  }
}

DevicePool& DeviceIndex::pool(const PoolKey& key) {
  std::unique_ptr<DevicePool>& slot = pools_[key];
  if (!slot) slot = std::make_unique<DevicePool>();
  return *slot;
}

// No node's devices may point into the pool.
void DeviceIndex::drop_if_unused(const PoolKey& key, DevicePool& pool) {
  boost::unordered::erase_if(pool.holders, [](const auto& entry) { return entry.second->empty(); });
  if (pool.slices.empty() && pool.holders.empty()) pools_.erase(key);
}

void DeviceIndex::pool_changed(const DevicePool& pool, bool stale_devices) {
  if (by_node_.empty()) return;
  for (const ResourceSlice* slice : pool.slices) {
    if (slice->reach.node.empty()) {
      if (stale_devices) by_node_.clear();
      return changes_.invalidate();
    }
    const NodeId node = nodes_.find(slice->reach.node);
    if (node != kNoNode) stale_devices ? node_changed(node) : changes_.record_once(node);
  }
}

}  // namespace berth::cluster
