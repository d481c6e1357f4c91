// How much evicting a node's victims hurts, and how little it could.
//
// Choosing victims runs every filter once for each pod of the node, which is too slow for all nodes. But the
// room that must be freed says cheaply how important, and how many, the victims are at least. Preemption
// tries nodes in the order of that bound, and stops when the next bound cannot beat the best harm found.
//
// Invariant: a node's bound is never above the harm of its real victims, and a node with no bound has none.
#pragma once

#include "base/map.h"
#include "engine/decision.h"
#include "engine/guarded_pods.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::engine {

// Less is better, and each field outranks the next.
struct Harm {
  int64_t broken_budgets = 0;
  int32_t highest_priority = 0;
  int64_t priority_sum = 0;
  int64_t victims = 0;
  Duration seniority{};  // of the oldest victim of the highest priority

  auto operator<=>(const Harm&) const = default;
};

// The candidate has a victim.
Harm harm_of(const Candidate& candidate);

// Bounds a node's harm by the room that must be freed there, without trying any victims.
class HarmBounds {
 public:
  explicit HarmBounds(const Cluster& cluster) : cluster_(cluster) {}

  // For a pod that needs these amounts free. The cluster may not change between this and least().
  void start(int32_t priority, const Amounts& needs);
  // No victims on the node do less. Nothing if the pods of lower priority cannot make room.
  std::optional<Harm> least(NodeId node);
  // A closer bound, which takes longer. The node must have the first.
  Harm least(NodeId node, const GuardedPods::Marks& guarded);

 private:
  // One pod of a node, for one resource.
  struct RankedPod {
    int64_t amount;
    int64_t freed;    // by it and all that are less important
    int64_t largest;  // by any one pod of no higher priority
    Time start;
    int32_t priority;
    uint32_t position;  // among the node's pods
  };
  // The least important first. Empty until it is needed.
  using PodsByImportance = std::vector<RankedPod>;

  struct Need {
    Symbol resource;
    int64_t amount;
    const std::vector<int64_t>* free;
    std::vector<PodsByImportance>* rankings;
  };

  static void add_up(PodsByImportance& ranked);
  const PodsByImportance& ranking(const Need& need, NodeId node);
  // Calls visit(need, lacking) for each shortage, or else for one pod, until it returns false.
  template <class Visit>
  bool for_each_shortage(NodeId node, Visit visit) const;
  // Returns false if those pods cannot free so much.
  bool raise(std::optional<Harm>& bound, const PodsByImportance& ranked, int64_t lacking) const;
  int64_t fewest_guarded(const PodsByImportance& ranked, const GuardedPods::Marks& guarded,
                         int64_t lacking) const;

  const Cluster& cluster_;
  Map<Symbol, std::unique_ptr<std::vector<PodsByImportance>>> rankings_;
  uint64_t version_ = 0;
  int32_t priority_ = 0;
  std::vector<Need> needs_;
  Need any_pod_{};
  PodsByImportance subset_;
};

}  // namespace berth::engine
