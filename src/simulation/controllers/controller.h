// What the rollouts of all kinds of workload share.
#pragma once

#include "simulation/controllers/rollout.h"

namespace berth::simulation {

class Controller : public Rollout {
 public:
  Controller(SimulatedApiServer& api_server, const WorkloadPtr& workload);

  bool sync() final;

 protected:
  // One pass, once the workload itself has been admitted.
  virtual void reconcile() = 0;

  const WorkloadResource& workload() const { return *revision_.workload(); }
  // Whether the stored template is another, and has pods of its own.
  bool has_old_revision() const { return old_revision_ && !progress_.old.empty(); }
  // Each returns null if the pod is refused. `missing` is how many pods of the applied revision are wanted.
  ReplicaPtr create_current(const NewPod& pod, int64_t missing);
  ReplicaPtr create_old(const NewPod& pod);
  ReplicaPtr create(const NewPod& pod, int64_t missing);
  // The pod stays in its list until the pass ends, or until sweep().
  void remove(Replica& replica);
  void sweep();
  // Whether this is the first pass, or others have set pods back since the last. If not, the pods that were
  // available then still are, so a step of a rollout need not go over them all.
  bool must_recount() const { return must_recount_; }
  // Notes that the rollout cannot go on for a pod on a dead node. `consequence` starts with "and" or "so".
  void wait_for_dead_node(const PodPtr& pod, std::string_view consequence);
  // For a step that neither creates nor deletes a pod.
  void note_progress() { changed_ = true; }

  SimulatedApiServer& api_server_;
  std::optional<Revision> old_revision_;
  Revision revision_;
  // The workload's pods that have been deleted and never go, of any revision. remove() adds to the end.
  std::vector<PodPtr> terminating_;

 private:
  bool store_workload();
  void sweep_all();
  void note_refusal(Refusal refusal, int64_t missing);

  // Of the workload itself, which nothing tries again, as a controller does its ReplicaSet and its pods.
  std::optional<Refusal> final_refusal_;
  std::vector<uint32_t> removed_;  // the positions of the old pods that went since the last sweep
  bool removed_others_ = false;
  std::optional<uint64_t> setbacks_;  // at the end of the last pass
  bool must_recount_ = true;
  bool stored_ = false;
  bool changed_ = false;
  // Whether pods came or went since the refusal, whose figures are then out of date.
  bool refusal_is_stale_ = false;
};

// For a Deployment, DeploymentConfig, ReplicaSet, ReplicationController, Job or CronJob.
std::unique_ptr<Rollout> replica_set_rollout(SimulatedApiServer& api_server, const WorkloadPtr& workload);
std::unique_ptr<Rollout> stateful_set_rollout(SimulatedApiServer& api_server, const WorkloadPtr& workload);
std::unique_ptr<Rollout> daemon_set_rollout(SimulatedApiServer& api_server, const WorkloadPtr& workload);

}  // namespace berth::simulation
