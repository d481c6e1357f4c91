// The model's ResourceClaims and devices, with the claim controller. It judges each write as it happens.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "api/kind.h"
#include "base/document.h"
#include "client/http.h"
#include "support/rooms.h"

namespace berth::sim {

struct PodModel;

struct ClaimModel {
  std::string name;
  int count = 1;

  uint64_t version = 0;
  bool has_finalizer = false;
  std::string annotations = "{}";
  std::string allocation;                           // JSON; empty if there is none
  std::set<std::string> devices;                    // "POOL/DEVICE"
  std::string node;                                 // that the allocation is tied to, if any
  std::map<std::string, std::string> reserved_for;  // pods' names, by uid
};

class DeviceModel {
 public:
  // Every node reaches this pool. Any other is of the node of its name.
  static constexpr std::string_view kNetwork = "network";

  // What it needs of the rest of the API server.
  struct Host {
    const std::map<std::string, PodModel>& pods;
    uint64_t& version;
    std::vector<std::string>& violations;
    std::function<void(Kind, const std::string& name, std::string object)> record;
  };

  explicit DeviceModel(Host host) : host_(std::move(host)) {}

  // The first also makes the class gpu.
  void publish(const std::string& pool, int devices);
  void put(ClaimModel claim);
  Reply patch(const std::string& name, Value body);
  // Drops the reservations of pods that have gone, and with the last one the devices.
  void run_controller();

  const std::map<std::string, ClaimModel>& claims() const { return claims_; }
  // Why the pod may not be bound there now; empty if it may.
  std::string conflict(const PodModel& pod, const std::string& node) const;
  // Whether a scheduler could bring it to that.
  bool could_serve(const PodModel& pod, const std::string& node) const;

 private:
  void allocate(ClaimModel& claim, Value allocation);
  void check_users(const ClaimModel& claim);
  int free_in(const std::string& pool) const;

  Host host_;
  std::map<std::string, ClaimModel> claims_;
  std::map<std::string, int> pools_;
};

}  // namespace berth::sim
