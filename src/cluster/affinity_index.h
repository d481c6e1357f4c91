// The affinity terms of the pods that are placed already, since those bear on the pods that come later.
#pragma once

#include "cluster/node_counts.h"
#include "cluster/pod_info.h"
#include "cluster/pod_query.h"

namespace berth {

// All that gives a pod's affinity terms their meaning.
struct AffinityRules {
  Symbol ns;
  Interned<PodAffinity> affinity;
  Interned<PodAffinity> anti_affinity;

  static AffinityRules of(const Pod& pod) {
    return {pod.meta.ns, pod.spec->pod_affinity, pod.spec->pod_anti_affinity};
  }
  bool operator==(const AffinityRules&) const = default;
};

struct HeldTerm {
  enum class Role : uint8_t { RequiredAffinity, RequiredAntiAffinity, Preferred };

  PodTerm pods;
  Symbol topology_key;
  Role role = Role::Preferred;
  int weight = 0;         // if preferred; negative for anti-affinity
  NodeCountsPtr holders;  // the pods that have this term
};

class AffinityIndex {
 public:
  explicit AffinityIndex(const ObjectStore& objects) : objects_(objects) {}

  // Visits the terms that match the pod.
  void for_each_matching(const ObjectMeta& pod, FunctionRef<void(const HeldTerm&)> visit) const;

  // sign is 1 for a pod that has come, and -1 for one that goes.
  void count(const PodInfo& pod, int sign);

 private:
  struct Held {
    std::shared_ptr<NodeCounts> holders;
    std::vector<HeldTerm> terms;
  };

  Held hold(const AffinityRules& rules);

  const ObjectStore& objects_;
  Map<AffinityRules, Held> held_;
  SelectorIndex<HeldTerm> index_;
};

}  // namespace berth
