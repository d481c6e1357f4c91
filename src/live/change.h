// What happened in the cluster, as far as it could let a waiting pod in.
#pragma once

#include <array>
#include <initializer_list>

#include "api/node.h"
#include "api/pod.h"

namespace berth {

struct Change {
  enum class Type : uint8_t {
    // Added, or its labels, taints or allocatable changed.
    NodeChanged,
    NodeRemoved,
    // A pod was placed, or a placed one has new labels or began to terminate.
    PodArrived,
    // A pod left a node or shrank, lost its nomination, or lost its old labels.
    PodLeft,
    // A namespace's labels, or a service's or controller's selector.
    Selection,
    Storage,
    DeviceClaim,
  };
  static constexpr size_t kTypeCount = static_cast<size_t>(Type::DeviceClaim) + 1;

  Type type;
  Symbol node;
  PodPtr pod;
  NodePtr before;  // of a NodeChanged; null if it was added
};

// Whether two versions of a pending pod would get the same decision.
inline bool is_alike_to_schedule(const Pod& one, const Pod& other) {
  return one.spec == other.spec && one.meta.labels == other.meta.labels &&
         one.meta.controller == other.meta.controller &&
         one.status.resource_claims == other.status.resource_claims;
}

// A set of types.
using Changes = uint32_t;

constexpr Changes changes(std::initializer_list<Change::Type> types) {
  Changes set = 0;
  for (const Change::Type type : types) set |= 1U << static_cast<unsigned>(type);
  return set;
}

constexpr Changes kAllChanges = (1U << Change::kTypeCount) - 1;

struct RecentChanges {
  Changes types = 0;
  Changes unlisted = 0;  // the types that had too many to list
  std::vector<Change> listed;
  std::array<uint32_t, Change::kTypeCount> counts{};
};

}  // namespace berth
