// Finds the pod sets of the custom resource that a user or a pod stands for. For the cluster's thread.
#pragma once

#include "analysis/room.h"
#include "simulation/operators/expansion.h"

namespace berth::analysis {

// Whether the object is a pod set of a resource that kubectl's word and that name stand for.
bool is_set_of(const ClusterSnapshot& snapshot, const Object& object, std::string_view word,
               const Symbol& name);

// The sets of the cluster's resource of that word and key; none if there is no such resource. Unless
// only_in_namespace, it may be in any one other namespace. It is an error if berth can make no pods of it.
Result<std::vector<Manifest>> find_stored_sets(const ClusterSnapshot& snapshot, std::string_view word,
                                               const ObjectKey& key, bool only_in_namespace);

// Remembers what it has expanded, so the cluster must not change for good while it lives.
class PodOperators {
 public:
  explicit PodOperators(const ClusterSnapshot& snapshot) : snapshot_(snapshot) {}

  // All the sets of the resource whose pod it is. None if the input does not have one whole.
  std::vector<Manifest> sets_beside(const Pod& pod);

 private:
  const ClusterSnapshot& snapshot_;
  Set<Symbol> namespaces_;
  Map<ObjectKey, Manifest> by_pod_;
};

}  // namespace berth::analysis
