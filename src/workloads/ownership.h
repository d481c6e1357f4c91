// The ways up from a pod to the workloads that control it.
#pragma once

#include "api/workloads/workload.h"
#include "cluster/cluster.h"
#include "workloads/room.h"

namespace berth::workloads {

// Null unless the object's controller is a workload that the cluster has.
WorkloadPtr controller_of(const Cluster& cluster, const Object& object);
// That one's own controller if the cluster has it too, such as a Deployment or a CronJob.
WorkloadPtr outer_controller_of(const Cluster& cluster, const Object& object);

// Not if it is being deleted; nor a Job that is over or suspended, or that has no completions to reach and
// one success.
bool makes_pods_still(const WorkloadResource& workload);

// The workload that people know a pod by: the Deployment, not its ReplicaSet. The cluster may lack it.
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

// Of a StatefulSet's pod, by its name. Negative if it has none.
int64_t ordinal_in(const Symbol& pod);

}  // namespace berth::workloads
