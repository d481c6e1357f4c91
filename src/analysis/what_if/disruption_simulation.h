// Plays out the pods' side of a what-if: they wait, leave their nodes, are replaced and are placed. It writes
// what happens into the result that it is given. For the cluster's thread.
#pragma once

#include "analysis/what_if/eviction_api.h"
#include "analysis/what_if/replacer.h"
#include "analysis/what_if/workload_tally.h"
#include "simulation/outage.h"
#include "simulation/pools/autoscaler.h"

namespace berth::analysis {

class DisruptionSimulation {
 public:
  // leaving is all the nodes that are drained or lost. The API server starts with no waiting pods.
  DisruptionSimulation(SimulatedApiServer& api_server, Outage& outage, Autoscaler& autoscaler,
                       NodeSet leaving, WhatIf& result);

  void set_leaving(NodeSet leaving) { leaving_ = std::move(leaving); }
  int64_t evictions() const { return evictions_; }
  const WorkloadTally& tally() const { return tally_; }

  // Pods that wait in the API server, and whose outcome is wanted.
  void follow(const Replicas& replicas);
  // Deletes at once the pods that are still on their nodes.
  void lose(std::span<const PodPtr> pods);
  // Creates and places pods, and lets the pools grow, until nothing more changes.
  void settle();
  // Evicts the pods, in waves, as their budgets allow.
  void drain(std::vector<PodPtr> pods, EvictionApi& evictions);
  void finish();

 private:
  void take_off(const PodPtr& pod, RemovalCause cause);
  void follow_victims();
  void note_outcome(const Replica& replica);

  SimulatedApiServer& api_server_;
  Outage& outage_;
  Autoscaler& autoscaler_;
  NodeSet leaving_;
  WhatIf& result_;
  Replacer replacer_;
  Replicas followed_;
  WorkloadTally tally_{api_server_.cluster()};
  int64_t evictions_ = 0;
};

}  // namespace berth::analysis
