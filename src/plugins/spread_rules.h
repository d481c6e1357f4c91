// The spread constraints in force for a pod, with the pods that each counts. Shared by PodTopologySpread's
// two parts.
#pragma once

#include "api/core/pod_signature.h"
#include "cluster/cluster.h"
#include "plugins/plugin_info.h"

namespace berth::plugins {

struct SpreadRule {
  TopologySpreadConstraint constraint;  // with its final selector
  std::shared_ptr<const Topology> topology;
  std::shared_ptr<const NodeSet> eligible;  // the nodes whose pods count
  int domains = 0;                          // that have an eligible node
  DomainCounts counts;
  NodeCountsPtr pods;  // that those sum
};

struct SpreadPlan {
  std::vector<SpreadRule> rules;
  // The nodes that have every rule's key; under the system's defaults, all nodes.
  NodeSet keyed;
};

class SpreadRules {
 public:
  using Action = TopologySpreadConstraint::Action;

  SpreadRules(const Cluster& cluster, const PodTopologySpreadArgs& args, Action action);

  // With its counts up to date. Null if the pod has no constraint with this action.
  std::shared_ptr<const SpreadPlan> of(const Pod& pod);

 private:
  using Constraints = Interned<std::vector<TopologySpreadConstraint>>;

  // What a pod's constraints are made from, and what a plan is.
  using Origin = std::pair<Constraints, PodSignature>;
  struct Shape {
    Constraints constraints;
    bool needs_all_keys;
    Symbol ns;
    Interned<Labels> node_selector;
    Interned<NodeAffinityRules> node_affinity;
    Interned<Tolerations> tolerations;

    bool operator==(const Shape&) const = default;
  };

  // Replicas are spared both caches.
  struct Recent {
    PodSignature signature;
    uint64_t version = 0;  // of the nodes and the groups
    std::weak_ptr<SpreadPlan> plan;
  };

  std::shared_ptr<SpreadPlan> find_plan(const Pod& pod);
  Constraints constraints_of(const Pod& pod);
  SpreadPlan make_plan(const Shape& shape, const PodSpec& spec) const;
  SpreadRule make_rule(const TopologySpreadConstraint& constraint, const Shape& shape,
                       NodeSet eligible) const;

  const Cluster& cluster_;
  Action action_;
  bool system_defaults_;
  std::vector<TopologySpreadConstraint> defaults_;
  Cache<Origin, Constraints> constraints_;
  // Each constraint holds a count for each node.
  Cache<Shape, SpreadPlan> plans_{1024, 48};
  std::vector<Recent> recent_;  // by hash
};

// In pod_topology_spread_score.cpp.
PluginFactory<NormalizedScorer> pod_topology_spread_scorer;

}  // namespace berth::plugins
