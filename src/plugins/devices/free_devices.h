// What is left of one node's devices, while a search takes some and gives them back.
#pragma once

#include "base/function_ref.h"
#include "cluster/devices/node_devices.h"
#include "plugins/room.h"

namespace berth::plugins {

// What one request would take of one device.
struct DeviceUse {
  size_t device;  // among those that the node reaches
  const ExactDeviceRequest* request;
  bool is_share;
};

class FreeDevices {
 public:
  enum class Shortage : uint8_t { None, Taken, Counters, Capacity };
  using ClaimTest = FunctionRef<bool(const ObjectKey&)>;

  // As the cluster has them.
  void reset(const NodeDevices& devices);
  // As if the claims that pass the test had given up the devices that only this node reaches.
  void reset(const NodeDevices& devices, ClaimTest is_released);

  const NodeDevices& devices() const { return *devices_; }
  const ReachedDevice& operator[](size_t device) const { return devices_->reached[device]; }
  size_t size() const { return users_.size(); }
  // Whether someone has all of it; and whether anyone has any of it.
  bool is_taken(size_t device) const { return users_[device].whole > 0; }
  bool is_in_use(size_t device) const { return users_[device].whole + users_[device].shares > 0; }

  // Admin access takes nothing, and so is short of nothing.
  Shortage shortage(const DeviceUse& use) const;
  // sign is 1 to take it, and -1 to give it back.
  void count(const DeviceUse& use, int sign);

 private:
  struct Users {
    int whole = 0;
    int shares = 0;
  };

  void count_user(size_t device, bool is_share, int sign);
  void draw(const ReachedDevice& device, int sign);

  const NodeDevices* devices_ = nullptr;
  std::vector<Users> users_;
  std::vector<Quantity> counters_;                     // what is left of each
  Map<std::pair<size_t, Symbol>, Quantity> consumed_;  // by device and capacity
};

// What a share of the device takes of each of its capacities. The device must suit the request.
Dictionary<Quantity> share_of(const DeviceTraits& device, const ExactDeviceRequest& request);

}  // namespace berth::plugins
