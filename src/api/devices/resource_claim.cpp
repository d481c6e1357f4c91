#include "api/devices/resource_claim.h"

#include <array>

#include "api/decode/fields.h"
#include "base/format.h"

namespace berth::api {
namespace {

ExactDeviceRequest read_exact_request(Fields& f, const Symbol& name) {
  static constexpr std::array<std::string_view, 2> kModes = {"ExactCount", "All"};
  ExactDeviceRequest request{name};
  f("deviceClassName", request.device_class);
  read_selectors(f, request.selectors);
  f.visit("allocationMode", 0, Fields::Shape::One,
          [&](const Field& field) { request.wants_all = field.choice(kModes) == 1U; });
  f("count", request.count);
  f.require(request.count >= 0, "count", "must be greater than zero");
  request.count = std::max<int64_t>(request.count, 1);
  f("adminAccess", request.admin_access);
  f.each("tolerations", 0, [&](Fields& item) {
    describe(item, request.tolerations.emplace_back());
    item("tolerationSeconds", request.toleration_seconds.emplace_back());
  });
  f.in("capacity", 0, [&](Fields& capacity) { read_quantities(capacity, "requests", request.capacity); });
  return request;
}

DeviceRequest read_device_request(Fields& f) {
  DeviceRequest request;
  f("name", request.name);
  f.each("firstAvailable", 0, [&](Fields& item) {
    Symbol name;
    item("name", name);
    request.alternatives.push_back(
        read_exact_request(item, Symbol(fmt::format("{}/{}", request.name, name))));
  });
  request.has_subrequests = !request.alternatives.empty();
  if (request.has_subrequests) return request;
  f.in("exactly", 0,
       [&](Fields& exactly) { request.alternatives.push_back(read_exact_request(exactly, request.name)); });
  // In v1beta1 those fields are the request's own.
  if (request.alternatives.empty()) request.alternatives.push_back(read_exact_request(f, request.name));
  return request;
}

DeviceConstraint read_device_constraint(Fields& f) {
  DeviceConstraint constraint;
  f("requests", constraint.requests);
  f("distinctAttribute", constraint.attribute);
  constraint.is_distinct = !constraint.attribute.empty();
  f("matchAttribute", constraint.attribute);
  return constraint;
}

// Returns whether all of it could be read.
bool read_claim_spec(Fields& spec, Interned<DeviceClaim>& out) {
  const size_t earlier = spec.self().problems->found.size();
  DeviceClaim claim;
  spec.in("devices", 0, [&](Fields& f) {
    f.each("requests", 0, [&](Fields& item) { claim.requests.push_back(read_device_request(item)); });
    f.each("constraints", 0,
           [&](Fields& item) { claim.constraints.push_back(read_device_constraint(item)); });
    f("config", claim.config);
  });
  out = Interned<DeviceClaim>(std::move(claim));
  return spec.self().problems->found.size() == earlier;
}

DeviceId read_device_id(Fields& f) {
  DeviceId id;
  f("driver", id.driver);
  f("pool", id.pool);
  f("device", id.name);
  return id;
}

AllocatedDevice read_allocated_device(Fields& f) {
  AllocatedDevice result{.device = read_device_id(f)};
  std::string share;
  BindingConditions conditions;
  f("request", result.request);
  f("adminAccess", result.admin_access);
  f("shareID", share);
  result.is_share = !share.empty();
  read_quantities(f, "consumedCapacity", result.consumed);
  f("bindingConditions", conditions.ready);
  f("bindingFailureConditions", conditions.failed);
  result.binding_conditions = Interned<BindingConditions>(std::move(conditions));
  return result;
}

void read_allocation(Fields& f, ResourceClaim& claim) {
  auto allocation = std::make_shared<Allocation>();
  f.in("devices", 0, [&](Fields& devices) {
    devices.each("results", 0,
                 [&](Fields& item) { allocation->results.push_back(read_allocated_device(item)); });
    devices.each("config", 0, [&](Fields& /*item*/) { claim.has_parameters = true; });
  });
  f("nodeSelector", allocation->node_selector);
  f("allocationTimestamp", allocation->time);
  claim.allocation = std::move(allocation);
}

void read_claim_status(Fields& f, ResourceClaim& claim) {
  f.in("allocation", 0, [&](Fields& allocation) { read_allocation(allocation, claim); });
  f.each("reservedFor", 0, [&](Fields& item) {
    ClaimConsumer& consumer = claim.reserved_for.emplace_back();
    std::string group;
    std::string resource = "pods";
    item("apiGroup", group);
    item("resource", resource);
    item("name", consumer.name);
    item("uid", consumer.uid);
    consumer.is_pod = group.empty() && resource == "pods";
  });
  f.each("devices", 0, [&](Fields& device) {
    const DeviceId id = read_device_id(device);
    device.each("conditions", 0, [&](Fields& condition) {
      Symbol type;
      std::string status;
      condition("type", type);
      condition("status", status);
      if (status == "True") claim.true_conditions.emplace_back(id, type);
    });
  });
}

}  // namespace

const ExactDeviceRequest* DeviceClaim::find(const Symbol& name) const {
  for (const DeviceRequest& request : requests) {
    const auto found = std::ranges::find(request.alternatives, name, &ExactDeviceRequest::name);
    if (found != request.alternatives.end()) return &*found;
  }
  return nullptr;
}

bool covers_request(const std::vector<Symbol>& requests, const Symbol& name) {
  const std::string_view parent = name.view().substr(0, name.view().find('/'));
  return requests.empty() ||
         std::ranges::any_of(requests, [&](const Symbol& each) { return each == name || each == parent; });
}

bool Allocation::has_same_devices(const Allocation& other) const {
  return std::ranges::equal(results, other.results, [](const AllocatedDevice& a, const AllocatedDevice& b) {
    return a.request == b.request && a.device == b.device;
  });
}

bool ResourceClaim::is_reserved_for(const ObjectMeta& pod) const {
  return std::ranges::any_of(reserved_for, [&](const ClaimConsumer& each) { return each.is(pod); });
}

bool ResourceClaim::is_owned_by(const ObjectMeta& pod) const {
  const OwnerReference& owner = *meta.controller;
  return owner.kind == "Pod" && (pod.uid.empty() ? owner.name == pod.name : owner.uid == pod.uid);
}

ResourceClaim::Binding ResourceClaim::binding(Time now) const {
  if (!allocation) return Binding::Ready;
  bool is_waiting = false;
  for (const AllocatedDevice& result : allocation->results) {
    const auto holds = [&](const Symbol& type) {
      return std::ranges::count(true_conditions, std::pair(result.device, type)) > 0;
    };
    if (std::ranges::any_of(result.binding_conditions->failed, holds)) return Binding::Failed;
    is_waiting = is_waiting || !std::ranges::all_of(result.binding_conditions->ready, holds);
  }
  if (!is_waiting) return Binding::Ready;
  return allocation->time && now >= *allocation->time + kDeviceBindingTimeout ? Binding::TimedOut
                                                                              : Binding::Waiting;
}

const Interned<DeviceClaim>* device_claim_of(const Object& object) {
  if (object.kind == Kind::ResourceClaim) return &static_cast<const ResourceClaim&>(object).devices;
  if (object.kind != Kind::ResourceClaimTemplate) return nullptr;
  return &static_cast<const ResourceClaimTemplate&>(object).devices;
}

std::shared_ptr<ResourceClaim> new_claim_for(const ObjectMeta& pod, const Symbol& name,
                                             Interned<DeviceClaim> devices) {
  auto claim = std::make_shared<ResourceClaim>();
  claim->kind = Kind::ResourceClaim;
  claim->meta.ns = pod.ns;
  claim->meta.name = name;
  claim->meta.controller = Interned<OwnerReference>(reference_to("v1", "Pod", pod));
  claim->devices = std::move(devices);
  return claim;
}

void describe(Fields& f, ResourceClaim& claim) {
  f.in("metadata", 0, [&](Fields& metadata) {
    std::vector<std::string> finalizers;
    metadata("finalizers", finalizers);
    claim.has_finalizer = std::ranges::count(finalizers, kClaimFinalizer) > 0;
  });
  f.in("spec", 0, [&](Fields& spec) { claim.is_readable = read_claim_spec(spec, claim.devices); });
  claim.has_parameters = !claim.devices->config.empty();
  f.in("status", 0, [&](Fields& status) { read_claim_status(status, claim); });
}

void describe(Fields& f, ResourceClaimTemplate& claim_template) {
  f.in("spec", 0, [&](Fields& outer) {
    outer.in("spec", 0, [&](Fields& spec) {
      claim_template.is_readable = read_claim_spec(spec, claim_template.devices);
    });
  });
}

}  // namespace berth::api
