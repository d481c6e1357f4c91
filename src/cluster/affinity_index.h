// The affinity terms of the pods that are placed already, since those bear on the pods that come later.
#pragma once

#include "api/core/pod_signature.h"
#include "cluster/node_counts.h"
#include "cluster/node_index.h"
#include "cluster/pod_info.h"
#include "cluster/pod_query.h"

namespace berth::cluster {

// All that gives a pod's affinity terms their meaning.
struct AffinityRules {
  Symbol ns;
  Interned<PodAffinity> affinity;
  Interned<PodAffinity> anti_affinity;

  // Without the namespace if every term names its own, so that pods of many namespaces share the rules.
  static AffinityRules of(const Pod& pod);
  bool operator==(const AffinityRules&) const = default;
};

// Terms that some placed pods all have, and that match a given pod.
struct HeldTerm {
  enum class Role : uint8_t { RequiredAffinity, RequiredAntiAffinity, Preferred };

  Symbol topology_key;
  Role role = Role::Preferred;
  int64_t weight = 1;     // their sum if preferred, negative for anti-affinity; else their number
  NodeCountsPtr holders;  // the pods that have them
  // Those among the holders whose own term has a NotIn that exempts the given pod.
  std::vector<NodeCountsPtr> exempt;
};

// A pod with thousands of terms must not slow down the decisions on other pods. So its terms are kept apart,
// and what they come to for a set of labels is worked out once, summed by topology key.
//
// A term with a NotIn matches almost all pods, and each tenant may have its own. So those are held as one
// term without it, which they share, and as an exemption each, which matches few pods.
class AffinityIndex {
 public:
  AffinityIndex(const ObjectStore& objects, const NodeTable& nodes, const NodeIndex& node_index,
                WorkMeter& work)
      : objects_(objects), nodes_(nodes), node_index_(node_index), work_(work) {}

  // It may leave out those with a key that no node has.
  void for_each_matching(const Pod& pod, FunctionRef<void(const HeldTerm&)> visit) const;

  // sign is 1 for a pod that has come, and -1 for one that goes.
  void count(const PodInfo& pod, int sign);

 private:
  struct Term {
    PodTerm pods;
    HeldTerm effect;
  };
  struct SharedKey {
    PodTerm pods;
    Symbol topology_key;
    HeldTerm::Role role;
    int64_t weight;

    bool operator==(const SharedKey&) const = default;
  };
  struct Shared {
    Term term;
    std::shared_ptr<NodeCounts> holders;
  };
  struct Exemption {
    PodTerm pods;
    const Shared* from;
    NodeCountsPtr holders;
  };
  struct Held {
    std::shared_ptr<NodeCounts> holders;
    std::vector<Term> terms;
    std::vector<Exemption> exemptions;
  };

  Held hold(const AffinityRules& rules, bool is_heavy);
  const Shared& share(SharedKey key);
  void release(const Held& held);
  std::vector<HeldTerm> sum_heavy(const ObjectMeta& pod) const;

  const ObjectStore& objects_;
  const NodeTable& nodes_;
  const NodeIndex& node_index_;
  WorkMeter& work_;
  Map<AffinityRules, Held> held_;
  Map<SharedKey, std::unique_ptr<Shared>> shared_;
  SelectorIndex<Exemption> exemptions_;
  SelectorIndex<Term> light_;
  SelectorIndex<Term> heavy_;
  int heavy_count_ = 0;
  uint64_t heavy_version_ = 0;
  mutable Cache<PodSignature, std::vector<HeldTerm>> heavy_sums_{256};
};

}  // namespace berth::cluster
