// Nodes that come, and nodes that are drained and deleted, one after another: what a roll and a plan both do.
// For the cluster's thread. A caller that wants the cluster back holds a transaction.
#pragma once

#include "analysis/what_if/disruption_simulation.h"

namespace berth::analysis {

class NodeDrains {
 public:
  // The eviction API must have been started. What becomes of the pods goes to the result.
  NodeDrains(const Setup& setup, EvictionApi evictions, Autoscaler::Options options, WhatIf& result);

  // With its DaemonSet pods. The offering must outlive this.
  void add(const Offering& offering, const Symbol& name);
  void cordon(const Symbol& name);
  // Pods that wait, and have been charged to their quotas.
  void place(std::span<const PodPtr> waiting);
  // Evicts their pods as far as the budgets allow, and deletes and returns the nodes that this empties. The
  // result's blockages are then those of the others.
  std::vector<Symbol> drain(std::span<const Symbol> nodes);
  // After a budget has changed.
  void recount_budgets();
  void finish();

  int64_t evictions() const { return disruption_.evictions(); }
  // Every step tries all the Pending pods again, and they have become too many for that.
  bool has_given_up() const;
  const Autoscaler& autoscaler() const { return autoscaler_; }
  const WorkloadTally& tally() const { return disruption_.tally(); }

 private:
  Cluster& cluster_;
  WhatIf& result_;
  EvictionApi evictions_;
  Outage outage_;
  SimulatedApiServer api_server_;
  NodeDaemons daemons_;
  Autoscaler autoscaler_;
  DisruptionSimulation disruption_;
  std::vector<Outcome> stranded_;  // DaemonSet pods for which their node is too small
  int64_t retries_ = 0;
};

}  // namespace berth::analysis
