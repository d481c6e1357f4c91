// A pod's claims, sorted into those that have their devices and those that need some.
#pragma once

#include "engine/reason.h"
#include "plugins/devices/device_needs.h"

namespace berth::plugins {

struct WantedClaims {
  // If given, the rest is not complete.
  std::optional<Reason> rejection;
  std::string detail;

  std::vector<DeviceChoice> allocated;
  std::vector<DeviceChoice> unallocated;
  // What each unallocated claim asks for; and last, if `extended` says so, what the extended resources do.
  DeviceClaims asked;
  // The requests for its containers' extended resources that a class serves. The default if there is none.
  Interned<DeviceClaim> extended;

  bool empty() const { return allocated.empty() && asked.empty(); }
};

// An extended resource that a class serves.
bool asks_for_served_resource(const Cluster& cluster, const PodInfo& pod);

// Every pod is asked this, so it is quick for those that want none.
inline bool wants_devices(const Cluster& cluster, const Features& features, const PodInfo& pod) {
  return !pod.spec().resource_claims.empty() ||
         (features.has(Feature::DRAExtendedResource) && !cluster.objects().all(Kind::DeviceClass).empty() &&
          asks_for_served_resource(cluster, pod));
}

// A claim that the input cannot judge is left out, and the kind that it lacks is noted.
void find_wanted_claims(const Cluster& cluster, const Features& features, const Pod& pod,
                        WantedClaims& wanted);

// Of those requests, the ones for resources that the node does not offer by itself.
DeviceClaim extended_requests_on(const Cluster& cluster, const DeviceClaim& extended, NodeId node);

}  // namespace berth::plugins
