// DefaultPreemption: chooses the node where evicting pods of lower priority does the least harm.
#pragma once

#include "base/random.h"
#include "engine/advice.h"
#include "engine/filtering.h"
#include "engine/gangs/gang_victims.h"
#include "engine/harm.h"

namespace berth::engine {

class Preempting {
 public:
  // All must outlive it.
  Preempting(const Cluster& cluster, Filtering& filtering, Random& random)
      : cluster_(cluster), filtering_(filtering), random_(random), bounds_(cluster) {}

  // The filtering must have been started on the pod. It finds the least harmful of all the nodes, where
  // kube-scheduler tries a sample. advice may be null.
  Preemption plan(const PodInfo& pod, const NodeSet& nodes, const Advice* advice);
  // So far, by choosing their victims.
  int64_t nodes_tried() const { return nodes_tried_; }

 private:
  // The order in which nodes are tried, and in which candidates win.
  struct Rank {
    Harm harm;
    uint64_t lot = 0;  // among equals
    NodeId node = kNoNode;

    auto operator<=>(const Rank&) const = default;
  };

  struct Best {
    std::optional<Candidate> candidate;
    Rank rank;
    bool has_met_budget = false;  // some candidate broke one
  };
  enum class AtBudget : uint8_t { Stop, GoOn };

  // Each adds to obstacles for the nodes that it tries in vain, which are all of them if it finds nothing.
  std::optional<Candidate> least_harmful(const PodInfo& pod, const NodeSet& nodes, Tally& obstacles);
  std::vector<Candidate> all_candidates(const PodInfo& pod, const NodeSet& nodes, Tally& obstacles);
  std::optional<Candidate> try_node(const PodInfo& pod, NodeId node, Tally& obstacles);
  // Until none of the untried nodes could beat the best so far.
  void try_in_order(const PodInfo& pod, AtBudget at_budget, Best& best, Tally& obstacles);
  void bound_by_budgets(const PodInfo& pod);
  Preemption planned(const PodInfo& pod, const Candidate& chosen);

  const Cluster& cluster_;
  Filtering& filtering_;
  Random& random_;
  HarmBounds bounds_;
  GuardedPods guarded_{cluster_};
  std::optional<VictimGangs> gangs_;  // for the pod of the last plan
  std::vector<Rank> untried_;
  int64_t nodes_tried_ = 0;
};

}  // namespace berth::engine
