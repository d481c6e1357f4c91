#include "cluster/devices/node_devices.h"

namespace berth::cluster {
namespace {

// A slice may have only counters.
bool slice_reaches(const ResourceSlice& slice, const ObjectMeta& node) {
  if (!slice.per_device_reach) return slice.reach.includes(node);
  return slice.devices.empty() ||
         std::ranges::any_of(slice.devices, [&](const Device& each) { return each.reach.includes(node); });
}

int64_t size_of_device(const DeviceTraits& traits) {
  for (const auto& [name, capacity] : traits.capacity) {
    if (name == "memory" || name.view().ends_with("/memory")) return capacity.value.units();
  }
  return traits.capacity.empty() ? 0 : traits.capacity.begin()->second.value.units();
}

// Empty if no name repeats.
Symbol repeated_device_name(std::span<const ResourceSlice* const> slices) {
  Set<Symbol> seen;
  for (const ResourceSlice* slice : slices) {
    for (const Device& device : slice->devices) {
      if (!seen.insert(device.name).second) return device.name;
    }
  }
  return {};
}

// Adds one pool to a node's devices.
class PoolGatherer {
 public:
  PoolGatherer(const ObjectMeta& node, DevicePool& pool, NodeDevices& devices)
      : node_(node), pool_(pool), devices_(devices) {}

  void gather() {
    std::vector<const ResourceSlice*> reaching;
    for (const ResourceSlice* slice : pool_.slices) {
      if (!slice_reaches(*slice, node_)) continue;
      if (!reaching.empty() && slice->generation > reaching.front()->generation) reaching.clear();
      if (reaching.empty() || slice->generation == reaching.front()->generation) reaching.push_back(slice);
    }
    if (reaching.empty()) return;
    const ResourceSlice* first = reaching.front();
    std::ranges::copy_if(pool_.slices, std::back_inserter(current_),
                         [&](const ResourceSlice* each) { return each->generation == first->generation; });
    if (std::ssize(reaching) != first->slice_count) {
      const bool is_superseded = std::ranges::any_of(
          pool_.slices, [&](const ResourceSlice* each) { return each->generation > first->generation; });
      is_whole_ = !is_superseded && std::ssize(current_) == first->slice_count;
      devices_.incomplete = first;
      if (!is_whole_ && !is_superseded) devices_.incomplete_everywhere = first;
    }
    if (const Symbol name = repeated_device_name(reaching); !name.empty()) {
      devices_.invalid = first;
      devices_.repeated_name = name;
      return;
    }
    for (const ResourceSlice* slice : current_) {
      for (const Device& device : slice->devices) add(*slice, device);
    }
  }

 private:
  void add(const ResourceSlice& slice, const Device& device) {
    const bool is_reached = slice.reach_of(device).includes(node_);
    if (!is_reached && device.consumes.empty()) return;
    ReachedDevice added{&slice,   &device, &pool_.holders_of(device.name), {}, size_of_device(*device.traits),
                        is_whole_};
    for (const CounterSet& use : device.consumes) {
      const CounterSet* set = counter_set(slice, use.name);
      for (const auto& [name, amount] : use.counters) added.draws.emplace_back(counter(set, name), amount);
    }
    (is_reached ? devices_.reached : devices_.beyond).push_back(std::move(added));
  }

  // In the device's own slice, or else anywhere in the pool. Null if there is none.
  const CounterSet* counter_set(const ResourceSlice& own, const Symbol& name) const {
    const auto find_in = [&](const ResourceSlice& slice) {
      const auto found = std::ranges::find(slice.shared_counters, name, &CounterSet::name);
      return found != slice.shared_counters.end() ? &*found : nullptr;
    };
    const CounterSet* set = find_in(own);
    for (size_t i = 0; set == nullptr && i < current_.size(); ++i) set = find_in(*current_[i]);
    return set;
  }

  // One that is not published has nothing to give.
  size_t counter(const CounterSet* set, const Symbol& name) {
    const auto [entry, is_new] =
        positions_.try_emplace({reinterpret_cast<uintptr_t>(set), name}, devices_.counters.size());
    if (is_new) devices_.counters.push_back(set != nullptr ? set->counters.get(name) : Quantity());
    return entry->second;
  }

  const ObjectMeta& node_;
  DevicePool& pool_;
  NodeDevices& devices_;
  std::vector<const ResourceSlice*> current_;
  bool is_whole_ = true;
  Map<std::pair<uintptr_t, Symbol>, size_t> positions_;
};

}  // namespace

DeviceHolders& DevicePool::holders_of(const Symbol& device) {
  std::unique_ptr<DeviceHolders>& slot = holders[device];
  if (!slot) slot = std::make_unique<DeviceHolders>();
  return *slot;
}

NodeDevices gather_devices(const ObjectMeta& node, std::span<DevicePool* const> pools) {
  NodeDevices devices;
  for (DevicePool* pool : pools) PoolGatherer(node, *pool, devices).gather();
  if (std::ranges::any_of(devices.reached, &ReachedDevice::has_binding_conditions))
    std::ranges::stable_sort(devices.reached, {}, &ReachedDevice::has_binding_conditions);
  return devices;
}

}  // namespace berth::cluster
