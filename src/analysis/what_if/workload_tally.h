// What a disruption does to each workload. For the cluster's thread.
#pragma once

#include <map>

#include "analysis/what_if/what_if.h"

namespace berth::analysis {

// It relies on a replacement having the name of the pod that it replaces.
class WorkloadTally {
 public:
  explicit WorkloadTally(const Cluster& cluster) : cluster_(cluster) {}

  // The pod is about to leave its node.
  void note_leaving(const Pod& pod);
  // Once the pods that go together have gone, and before their replacements are placed.
  void note_who_is_down();
  // Of the workloads that were touched, the worst off first.
  std::vector<WorkloadChange> changes(const WhatIf& result) const;
  // The most members that the gang was without at one time, by drains and losses.
  int most_away(const GangKey& gang) const;

 private:
  struct Entry {
    std::vector<ObjectKey> pods;
    WorkloadChange change;
  };

  struct GangSizes {
    int most = 0;
    int fewest = INT32_MAX;
  };

  bool is_ready(const ObjectKey& key) const;

  const Cluster& cluster_;
  Map<Owner, Entry> entries_;  // of all, once any pod has left
  Map<ObjectKey, int64_t> moves_;
  Map<GangKey, GangSizes> gangs_;
  Set<Owner> touched_;  // they have lost a ready pod since the last look
};

}  // namespace berth::analysis
