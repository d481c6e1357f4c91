// What happened in the cluster, as far as it could let a waiting pod in.
#pragma once

#include <array>

#include "api/core/node.h"
#include "api/core/pod_group.h"
#include "api/core/pod_signature.h"
#include "engine/wake_events.h"
#include "live/room.h"

namespace berth::live {

struct Change {
  ClusterEvent type;
  Symbol node;
  PodPtr pod;
  NodePtr before;   // of a NodeChanged; null if it was added
  ObjectKey claim;  // of a DeviceClaim
};

// Whether two versions of a pending pod would get the same decision.
inline bool is_alike_to_schedule(const Pod& one, const Pod& other) {
  return PodSignature::of(one).is_of(other) && one.status.resource_claims == other.status.resource_claims;
}

inline bool is_alike_to_filters(const Node& one, const Node& other) {
  return one.meta.labels == other.meta.labels && one.taints == other.taints &&
         one.allocatable == other.allocatable && one.unschedulable == other.unschedulable &&
         one.conditions == other.conditions && one.declared_features == other.declared_features;
}

struct RecentChanges {
  ClusterEvents types = 0;
  ClusterEvents unlisted = 0;  // the types that had too many to list
  std::vector<Change> listed;
  std::vector<GangKey> gangs;  // whose placed or succeeded members have changed
  std::array<uint32_t, kClusterEventCount> counts{};
};

}  // namespace berth::live
