// A claim on devices: what it asks for, what it was given, and which pods use it.
#pragma once

#include "api/devices/resource_slice.h"

namespace berth::api {

constexpr std::string_view kClaimFinalizer = "resource.kubernetes.io/delete-protection";
constexpr int64_t kMostDevicesInClaim = 32;
constexpr size_t kMostClaimConsumers = 256;
// How long a driver may take over a device's binding conditions.
constexpr std::chrono::seconds kDeviceBindingTimeout{600};

// A request's `exactly`, or one of its `firstAvailable`.
struct ExactDeviceRequest {
  Symbol name;  // "REQUEST" or "REQUEST/SUBREQUEST"
  Symbol device_class;
  std::vector<Symbol> selectors;  // CEL expressions
  bool wants_all = false;
  int64_t count = 1;  // unless it wants all
  bool admin_access = false;
  Tolerations tolerations;
  std::vector<std::optional<int64_t>> toleration_seconds;  // one for each
  Dictionary<Quantity> capacity;

  bool operator==(const ExactDeviceRequest&) const = default;
};

struct DeviceRequest {
  Symbol name;
  std::vector<ExactDeviceRequest> alternatives;  // the best first
  bool has_subrequests = false;
  // If the scheduler made it for an extended resource: the containers that get its devices.
  std::vector<Symbol> containers;
  Symbol extended_resource;

  bool operator==(const DeviceRequest&) const = default;
};

struct DeviceConstraint {
  std::vector<Symbol> requests;  // none means all
  Symbol attribute;
  bool is_distinct = false;  // its values must all differ; otherwise they must match

  bool operator==(const DeviceConstraint&) const = default;
};

// A claim's spec.devices. Those of one template share it.
struct DeviceClaim {
  std::vector<DeviceRequest> requests;
  std::vector<DeviceConstraint> constraints;
  std::vector<DeviceConfig> config;

  // By the name that a result gives it. Null if there is none.
  const ExactDeviceRequest* find(const Symbol& name) const;
  bool operator==(const DeviceClaim&) const = default;
};

// Whether a constraint's or a config's list of requests covers "REQUEST" or "REQUEST/SUBREQUEST".
bool covers_request(const std::vector<Symbol>& requests, const Symbol& name);

struct AllocatedDevice {
  Symbol request;
  DeviceId device;
  bool admin_access = false;  // it leaves the device free for others
  bool is_share = false;      // it takes only what it has consumed
  Dictionary<Quantity> consumed;
  Interned<BindingConditions> binding_conditions;
};

struct Allocation {
  std::vector<AllocatedDevice> results;
  std::optional<NodeSelector> node_selector;  // where the devices are; none means everywhere
  std::optional<Time> time;

  bool has_same_devices(const Allocation& other) const;
};

using AllocationPtr = std::shared_ptr<const Allocation>;

struct ClaimConsumer {
  bool is_pod = true;
  Symbol name;
  PackedText uid;

  // A pod that was written by hand has no uid.
  bool is(const ObjectMeta& pod) const {
    return is_pod && (pod.uid.empty() ? name == pod.name : uid == pod.uid);
  }
};

struct ResourceClaim : Object {
  static constexpr Kind kKind = Kind::ResourceClaim;
  enum class Binding : uint8_t { Ready, Waiting, Failed, TimedOut };

  Interned<DeviceClaim> devices;
  bool is_readable = true;  // if not, `devices` is only a part of what it asks for
  bool has_finalizer = false;
  bool has_parameters = false;  // opaque ones, in its spec or its allocation
  AllocationPtr allocation;
  std::vector<ClaimConsumer> reserved_for;
  std::vector<std::pair<DeviceId, Symbol>> true_conditions;

  bool is_reserved_for(const ObjectMeta& pod) const;
  bool is_owned_by(const ObjectMeta& pod) const;
  // How far the drivers are with the binding conditions of its devices.
  Binding binding(Time now) const;
};

using ResourceClaimPtr = std::shared_ptr<const ResourceClaim>;

struct ResourceClaimTemplate : Object {
  static constexpr Kind kKind = Kind::ResourceClaimTemplate;

  Interned<DeviceClaim> devices;
  bool is_readable = true;
};

// Of a claim or a template; null for any other object.
const Interned<DeviceClaim>* device_claim_of(const Object& object);
// A claim that belongs to the pod, and has yet to be created.
std::shared_ptr<ResourceClaim> new_claim_for(const ObjectMeta& pod, const Symbol& name,
                                             Interned<DeviceClaim> devices);

void describe(Fields& f, ResourceClaim& claim);
void describe(Fields& f, ResourceClaimTemplate& claim_template);

}  // namespace berth::api
