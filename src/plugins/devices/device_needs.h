// What some unallocated claims ask for together, with their classes looked up and their selectors compiled.
// It is valid until a DeviceClass or a DeviceTaintRule changes.
#pragma once

#include "api/features.h"
#include "cluster/cluster.h"
#include "plugins/devices/device_selectors.h"

namespace berth::plugins {

using DeviceClaims = std::vector<Interned<DeviceClaim>>;

// Why a device does not suit a request, whoever holds it.
struct DeviceMismatch {
  enum class Cause : uint8_t { None, FeatureOff, IncompletePool, Selector, SelectorError, Capacity, Taint };

  Cause cause = Cause::None;
  size_t selector = 0;  // among the class's and then the request's
  const Taint* taint = nullptr;
};

// It ends the pod's attempt.
struct AllocationError {
  std::optional<size_t> claim;  // if given, the text follows "claim NAMESPACE/NAME"
  std::string text;
};

// False for an extended resource that the node offers by itself.
inline bool is_needed_on(const Cluster& cluster, const DeviceRequest& request, NodeId node) {
  return request.extended_resource.empty() ||
         cluster.usage()[request.extended_resource].allocatable[node] == 0;
}

class DeviceNeeds {
 public:
  struct Alternative {
    size_t claim;
    const ExactDeviceRequest* request;
    size_t class_selectors;
    DeviceSelectors::List selectors;  // the class's first
    std::vector<size_t> constraints;
  };

  struct Request {
    size_t claim;
    const DeviceRequest* request;
    // Its alternatives.
    size_t begin;
    size_t end;
  };

  // Each class must exist.
  DeviceNeeds(const Cluster& cluster, const Features& features, DeviceSelectors& selectors,
              DeviceClaims claims);

  const DeviceClaims& claims() const { return claims_; }
  const std::vector<Request>& requests() const { return requests_; }
  const std::vector<Alternative>& alternatives() const { return alternatives_; }
  const std::vector<const DeviceConstraint*>& constraints() const { return constraints_; }
  // If a request needs a feature that is off.
  const std::optional<AllocationError>& error() const { return error_; }

  DeviceMismatch examine(const Alternative& alternative, const ReachedDevice& device) const;
  // For a mismatch of SelectorError.
  AllocationError selector_error(const Alternative& alternative, const ReachedDevice& device) const;
  // Whether the device may serve several requests.
  bool is_shareable(const ReachedDevice& device) const {
    return device.device->traits->allows_multiple && has(Feature::DRAConsumableCapacity);
  }
  bool needs_whole_pools() const { return features_.has(Feature::PoolsMustBeWhole); }
  bool applies_on(const Request& request, NodeId node) const {
    return is_needed_on(*cluster_, *request.request, node);
  }

 private:
  struct TaintRule {
    const DeviceTaintRule* rule;
    DeviceSelectors::List selectors;
  };

  // For a feature that an object has the fields of.
  bool has(Feature feature) const;
  void add_request(size_t claim, const DeviceRequest& request, size_t first_constraint);
  void add_taint_rule(const DeviceTaintRule& rule);
  const Taint* untolerated_taint(const ExactDeviceRequest& request, const ReachedDevice& device) const;

  const Cluster* cluster_;
  Features features_;
  DeviceSelectors* selectors_;
  DeviceClaims claims_;
  std::vector<Request> requests_;
  std::vector<Alternative> alternatives_;
  std::vector<const DeviceConstraint*> constraints_;
  std::vector<TaintRule> taint_rules_;
  std::optional<AllocationError> error_;
};

}  // namespace berth::plugins
