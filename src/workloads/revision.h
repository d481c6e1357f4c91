// From a workload to its pods, as its controller would make them. For the cluster's thread.
//
//   const Revision revision(cluster, workload);  // before the workload replaces its stored self
//   cluster.put(workload);
//   if (revision.controller()) cluster.put(revision.controller());
//   const Admission admission = admit_pod(cluster, settings, revision.pod(0));
#pragma once

#include <functional>
#include "admission/new_pod.h"
#include "admission/settings.h"
#include "api/workloads/operated_set.h"
#include "cluster/cluster.h"
#include "workloads/room.h"

namespace berth::workloads {

// A workload's pod template as it now stands. It keeps no reference to the cluster.
class Revision {
 public:
  // The workload is one of -f, or the cluster's own.
  Revision(const Cluster& cluster, WorkloadPtr workload);

  const WorkloadPtr& workload() const { return workload_; }
  // The one of its name that the cluster had, or null.
  const WorkloadPtr& stored() const { return stored_; }
  // Whether the stored workload has another pod template, so that applying this one starts a rollout.
  bool changes_template() const { return changes_template_; }
  // The ReplicaSet, ReplicationController or Job that owns the pods: the cluster's own, if it has the one for
  // this template. Null where the workload owns them itself.
  const WorkloadPtr& controller() const { return controller_; }

  // The PodGroup that its controller makes, and that its new pods name. Null if there is none.
  const PodGroupPtr& implied_group() const { return implied_group_; }
  // How many pods it wants at once. An omitted count is the stored one, or else the kind's default. A Job
  // wants none while suspended or once finished; a suspended CronJob is judged as if it ran. For a DaemonSet
  // see daemon_nodes().
  int32_t replicas() const;
  // Whether a pod that belongs_to() the workload was made from this template.
  bool includes(const Pod& pod) const;

  // Any index from 0 gives a pod with a name of its own. A StatefulSet's ordinals rise with it.
  NewPod pod(int32_t index) const;
  // The index that gives a StatefulSet's pod of that name. Negative if none does.
  int64_t index_of(const Symbol& pod) const;
  // A DaemonSet's pod for a node.
  NewPod pod_on(const Symbol& node) const;
  // The pod that carries out a DeploymentConfig's rollout. Nothing for other kinds, or if none starts.
  std::optional<NewPod> deployer() const;

 private:
  void plan_replica_set(const Cluster& cluster);
  void plan_replication_controller(const Cluster& cluster);
  void plan_job();
  void plan_stateful_set();
  void plan_daemon_set();
  void mark(std::string_view key, std::string_view value);
  bool is_unchanged() const { return stored_ && !changes_template_; }
  std::string hash() const;
  void add_label(std::string_view key, std::string_view value);
  WorkloadPtr make_controller(Kind kind, const std::string& name,
                              std::span<const std::string_view> selected) const;
  const WorkloadResource& owner() const { return controller_ ? *controller_ : *workload_; }
  Pod blank_pod(const std::string& name) const;
  std::string generated_name(uint64_t index) const;
  NewPod finish(Pod pod, std::string shown_name) const;
  const OperatedSet* operated() const { return workload_->operated.get(); }
  std::string pod_prefix() const;
  int64_t ordinal_at(int32_t index) const;
  NewPod stateful_pod(int64_t ordinal) const;

  WorkloadPtr workload_;
  WorkloadPtr stored_;
  WorkloadPtr controller_;
  PodGroupPtr implied_group_;
  bool changes_template_ = false;
  bool runs_deployer_ = false;
  // What all its pods have.
  Interned<Labels> labels_;
  Interned<PodSpec> spec_;
  // The label that tells this revision's pods from the workload's others; an empty key if there is none.
  Symbol mark_key_;
  Symbol mark_value_;
};

// Whether the workload controls the pod, itself or through a controller of any revision, or would adopt it.
bool belongs_to(const Cluster& cluster, const Pod& pod, const WorkloadResource& workload);
// Those of its pods that have a node, in no particular order.
std::vector<const PodInfo*> placed_pods_of(const Cluster& cluster, const WorkloadResource& workload);

// With the node affinity by which a DaemonSet ties a pod to its node.
Interned<PodSpec> tied_to(const Interned<PodSpec>& spec, const Symbol& node);

// Whether a DaemonSet wants a pod on a node, which need not be in the cluster.
std::function<bool(const Node&)> daemon_node_test(const Cluster& cluster, const AdmissionSettings& settings,
                                                  const Revision& revision);
// The nodes on which it does, by name.
std::vector<Symbol> daemon_nodes(const Cluster& cluster, const AdmissionSettings& settings,
                                 const Revision& revision);

}  // namespace berth::workloads
