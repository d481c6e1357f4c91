#include "plugins/devices/free_devices.h"

namespace berth::plugins {
namespace {

Quantity consumption(const ExactDeviceRequest& request, const Symbol& name, const DeviceCapacity& capacity) {
  return capacity.consumed_by(request.capacity.find(name)).value_or(capacity.value);
}

}  // namespace

void FreeDevices::reset(const NodeDevices& devices) {
  reset(devices, [](const ObjectKey& /*claim*/) { return false; });
}

void FreeDevices::reset(const NodeDevices& devices, ClaimTest is_released) {
  devices_ = &devices;
  users_.assign(devices.reached.size(), {});
  counters_ = devices.counters;
  if (!consumed_.empty()) consumed_.clear();
  for (size_t device = 0; device < size(); ++device) {
    const DeviceHolders& holders = *devices.reached[device].holders;
    for (auto holder = holders.begin(); holder != holders.end(); ++holder) {
      const auto is_same = [&](const DeviceHolder& other) { return other.holds_same(*holder); };
      if (std::any_of(holders.begin(), holder, is_same)) continue;
      if (is_released(holder->claim) && devices.reached[device].is_local()) continue;
      count_user(device, holder->result->is_share, 1);
      for (const auto& [name, amount] : holder->result->consumed) consumed_[{device, name}] += amount;
    }
  }
  for (const ReachedDevice& device : devices.beyond) {
    if (!device.holders->empty()) draw(device, 1);
  }
}

FreeDevices::Shortage FreeDevices::shortage(const DeviceUse& use) const {
  if (use.request->admin_access) return Shortage::None;
  if (use.is_share ? is_taken(use.device) : is_in_use(use.device)) return Shortage::Taken;
  const ReachedDevice& device = (*this)[use.device];
  const auto is_short = [this](const auto& draw) { return draw.second > counters_[draw.first]; };
  if (!is_in_use(use.device) && std::ranges::any_of(device.draws, is_short)) return Shortage::Counters;
  if (!use.is_share) return Shortage::None;
  for (const auto& [name, capacity] : device.device->traits->capacity) {
    Quantity total = consumption(*use.request, name, capacity);
    if (const Quantity* consumed = lookup(consumed_, std::pair(use.device, name))) total += *consumed;
    if (total > capacity.value) return Shortage::Capacity;
  }
  return Shortage::None;
}

void FreeDevices::count(const DeviceUse& use, int sign) {
  if (use.request->admin_access) return;
  count_user(use.device, use.is_share, sign);
  if (!use.is_share) return;
  for (const auto& [name, capacity] : (*this)[use.device].device->traits->capacity) {
    Quantity& consumed = consumed_[{use.device, name}];
    const Quantity amount = consumption(*use.request, name, capacity);
    sign > 0 ? consumed += amount : consumed -= amount;
  }
}

// A device draws on its counters once, however many share it.
void FreeDevices::count_user(size_t device, bool is_share, int sign) {
  const bool was_in_use = is_in_use(device);
  (is_share ? users_[device].shares : users_[device].whole) += sign;
  if (was_in_use != is_in_use(device)) draw((*this)[device], sign);
}

void FreeDevices::draw(const ReachedDevice& device, int sign) {
  for (const auto& [counter, amount] : device.draws)
    sign > 0 ? counters_[counter] -= amount : counters_[counter] += amount;
}

Dictionary<Quantity> share_of(const DeviceTraits& device, const ExactDeviceRequest& request) {
  Dictionary<Quantity> share;
  for (const auto& [name, capacity] : device.capacity) share[name] = consumption(request, name, capacity);
  return share;
}

}  // namespace berth::plugins
