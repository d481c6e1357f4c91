#pragma once

#include "api/core/pod.h"
#include "api/devices/resource_claim.h"
#include "base/rare_list.h"
#include "cluster/demand.h"
#include "cluster/node_set.h"

namespace berth::cluster {

// How an unbound claim of a pod is to get its volume.
struct VolumeChoice {
  ObjectKey claim;
  Symbol volume;  // an existing PersistentVolume, or empty to have one provisioned for the pod's node

  bool operator==(const VolumeChoice&) const = default;
};

// The devices that one ResourceClaim of a pod has, or is to get.
struct DeviceChoice {
  Symbol entry;            // of the pod's spec.resourceClaims; empty for its extended resources
  ResourceClaimPtr claim;  // as it was for the decision
  AllocationPtr allocation;
  bool is_new = false;  // the claim's status did not have it then

  bool operator==(const DeviceChoice&) const = default;
};

// Where a pod is to go.
struct Placement {
  PodPtr pod;
  Symbol node;
  std::vector<VolumeChoice> volumes;
  std::vector<DeviceChoice> devices;
};

// A pod with what the engine reads of it worked out.
struct PodInfo {
  PodPtr pod;
  std::shared_ptr<const Demand> demand;
  NodeId node = kNoNode;
  bool assumed = false;  // placed here, but not yet seen bound
  RareList<VolumeChoice> volumes;
  RareList<DeviceChoice> devices;

  const ObjectMeta& meta() const { return pod->meta; }
  const PodSpec& spec() const { return *pod->spec; }
};

}  // namespace berth::cluster
