// The pods of a cluster by the workload that people know them by: the Deployment, not its ReplicaSet.
#pragma once

#include "api/workload.h"
#include "cluster/cluster.h"

namespace berth {

struct Owner {
  Symbol kind;  // "Pod" for a pod that has no controller
  ObjectKey key;

  // "Deployment/shop/web".
  std::string subject() const;
  auto operator<=>(const Owner&) const = default;
};

// A Job stands for itself, since a CronJob's runs are not replicas of each other.
Owner owner_of(const Cluster& cluster, const Object& object);
// Null if the cluster does not have it.
WorkloadPtr workload_of(const Cluster& cluster, const Owner& owner);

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

}  // namespace berth
