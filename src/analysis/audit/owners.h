// The pods of a cluster by the workload that people know them by: the Deployment, not its ReplicaSet.
#pragma once

#include "analysis/room.h"
#include "workloads/ownership.h"

namespace berth::analysis {

// How many of the pods each has, those with the most first.
std::vector<std::pair<Owner, int64_t>> count_by_owner(const Cluster& cluster, std::span<const PodPtr> pods);
// "Deployment/shop/web (3), Pod/shop/debug (1) and 2 more": the owners with most pods first.
std::string owners_text(const Cluster& cluster, std::span<const PodPtr> pods);

class Owners {
 public:
  Owners(const Cluster& cluster, std::span<const PodPtr> waiting);

  // Bound and waiting pods, less those that are being deleted or have no controller.
  const Map<Owner, std::vector<PodPtr>>& all() const { return pods_; }

 private:
  Map<Owner, std::vector<PodPtr>> pods_;
};

}  // namespace berth::analysis
