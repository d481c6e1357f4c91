// Decides about all the waiting members of a gang at once. It tries them within a transaction, and leaves the
// cluster as it was. For the cluster's thread.
#pragma once

#include "base/function_ref.h"
#include "engine/engine.h"

namespace berth::engine {

// The engine of a member's profile.
using EngineOfMember = FunctionRef<Engine&(const Pod&)>;

struct GangDecision {
  enum class Outcome : uint8_t {
    Placed,
    Preempts,        // it fits once the victims have gone
    VictimsLeaving,  // those of its earlier attempt
    NoGroup,
    Incomplete,    // too few members exist
    MinResources,  // the cluster has too little free in sum
    NoRoom,
    OverBudget,
  };

  Outcome outcome = Outcome::NoRoom;
  GangKey gang;
  int minimum = 0;
  int present = 0;  // members that have a node already, or have succeeded
  int waiting = 0;
  int gated = 0;
  int fit = 0;  // with those that are present, and with no preemption
  Symbol topology_key;

  // With Placed and Preempts: as many members as its minimum lacks. The others follow one by one.
  std::vector<Placement> placements;
  std::vector<Victim> victims;    // the most important first
  std::vector<PodPtr> displaced;  // pods of lower priority that lose their nominations

  // Of the first member that does not fit beside those that do. Its preemption is never Planned.
  Decision refusal;
  std::vector<Placement> fitting;  // those; it is no plan
  std::string shortage;            // with MinResources
  bool is_uniform = true;          // its waiting members have one spec
  bool has_tried_preemption = false;
  bool was_preemption_cut_short = false;  // by the budget

  bool has_plan() const { return outcome == Outcome::Placed || outcome == Outcome::Preempts; }
  // For every member's status. Empty if the gang is placed.
  std::string message() const;
};

// Whether the pod is in no gang, or in one that has its minimum without it.
bool is_placed_alone(const Cluster& cluster, const PodPtr& pod);

// The members must be in the gang, and not in the cluster. Gated ones do not count. A gang that has started
// pays no heed to another's hold.
GangDecision decide_gang(Cluster& cluster, EngineOfMember engine_of, const GangKey& gang,
                         std::span<const PodPtr> members);

// Where the gang would fit once others' pods have ended. Null if it never would, or if that takes too long
// to tell. Nodes with pods that end by themselves come first.
GangHoldPtr plan_gang_hold(Cluster& cluster, EngineOfMember engine_of, const GangKey& gang,
                           std::span<const PodPtr> members);

// What the cluster's nodes lack in sum of these amounts, such as "8 cpu, and 6 is free". Empty if nothing.
std::string shortage_of(const Cluster& cluster, const ResourceList& amounts);

}  // namespace berth::engine
