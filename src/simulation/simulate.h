// Places waiting pods one after another, as the live scheduler would if evicted pods left at once.
#pragma once

#include "admission/refusal.h"
#include "simulation/awaited_room.h"
#include "simulation/meter.h"
#include "simulation/pools/group_sums.h"
#include "simulation/schedulers.h"

namespace berth::simulation {

struct PoolVerdict;

struct Outcome {
  PodPtr pod;
  Symbol node;          // empty if it stays Pending
  std::string message;  // why it does
  RareList<Victim> victims;
  bool rejected = false;  // by admission, so that it never waited
  // It preempted a mirror pod, which freed nothing. Another try would end the same way.
  bool refused_by_kubelet = false;
  bool waits_for_gang = false;    // the message is its gang's
  bool placed_with_gang = false;  // as one of its minimum
  int choice = 0;                 // the nodes that it fitted
  RareList<DeviceChoice> devices;
  std::shared_ptr<const Refusal> claim_refusal;  // of a ResourceClaim, for which it waits
  std::shared_ptr<const PoolVerdict> pools;      // why none takes it; may be null
  AwaitedRoomPtr awaited;                        // may be null
};

struct Simulation {
  std::vector<Outcome> pods;  // in the order of their last decision
  std::vector<NotJudged> not_judged;
  int64_t decisions = 0;  // that the engine made
  // For a report; simulate() leaves these empty.
  std::vector<AddedNode> new_nodes;  // by autoscalers
  GroupSums groups;

  // Those without a node, rejected ones too.
  int pending() const;
};

// Takes first the pods that name their node, then the others by priority, and in the given order within one.
// A gang has the turn of its first member of the lowest priority, or the very first if it has started.
// A pod that fails is tried again if what happens later could help it. The cluster ends with the pods assumed
// and the victims gone, but for mirror pods. The caller may pass the victims to remove_pod().
Simulation simulate(Cluster& cluster, Schedulers& schedulers, std::vector<PodPtr> pods,
                    const Meter& meter = ignore_progress);

}  // namespace berth::simulation
