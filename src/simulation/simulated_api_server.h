// The API server's side of an apply: objects and pods are admitted, charged to quotas, and deleted.
// It changes the snapshot's cluster, so a caller that wants that back holds a Cluster::Transaction.
#pragma once

#include <map>
#include "admission/admitter.h"
#include "engine/decision.h"
#include "simulation/awaited_room.h"
#include "simulation/cluster_snapshot.h"
#include "simulation/manifest.h"
#include "simulation/pod_removal.h"
#include "simulation/pod_start.h"
#include "workloads/revision.h"

namespace berth::simulation {

struct PoolVerdict;

// A pod, and what has become of it.
struct Replica {
  enum class State : uint8_t {
    Waiting,
    Placed,
    Unjudged,  // berth cannot say where it goes
    Ended,     // preempted and not replaced, or refused by its kubelet
    Deleted,
  };

  PodPtr pod;
  State state = State::Waiting;
  Symbol node;
  std::string message;  // why it waits, or has ended
  std::vector<Victim> victims;
  bool waited_before = false;  // the apply found it Pending
  std::vector<LostPod> lost_victims;
  std::shared_ptr<const StartFailure> start_failure;  // of its last placement
  std::shared_ptr<const Refusal> claim_refusal;       // of an ephemeral volume's claim, for which it waits
  std::shared_ptr<const Refusal> device_refusal;      // of a ResourceClaim; its message says so too
  bool starts_by_chance = false;
  bool found_on_dead_node = false;
  uint32_t position = 0;                     // where a controller last saw it in its list; only a hint
  std::shared_ptr<const PoolVerdict> pools;  // of the last time that it found no node; may be null
  AwaitedRoomPtr awaited;                    // the same

  // A pod that is placed is taken to become ready, unless its status or its node says that it is not.
  bool is_available() const {
    return state == State::Unjudged ||
           (state == State::Placed && !pod->status.unready && !start_failure && !found_on_dead_node);
  }
};

// A pod exists before the claims of its ephemeral volumes do, so their refusal is not its own.
struct PodAdmission : Admission {
  std::optional<Refusal> claim_refusal;
};

using ReplicaPtr = std::shared_ptr<Replica>;
using Replicas = std::vector<ReplicaPtr>;

// Whether the pods that were Pending already are tried again, and so take room that is freed. If they stand
// aside, an ApplySimulation also makes the applied workloads' own anew.
enum class Backlog : uint8_t { Competes, StandsAside };

class SimulatedApiServer {
 public:
  explicit SimulatedApiServer(ClusterSnapshot& snapshot, Backlog backlog = Backlog::Competes);
  // With other waiting pods than the snapshot's.
  SimulatedApiServer(ClusterSnapshot& snapshot, std::span<const PodPtr> waiting,
                     Backlog backlog = Backlog::Competes);

  Cluster& cluster() { return snapshot_.cluster(); }
  const ClusterSnapshot& snapshot() const { return snapshot_; }

  // Any object but a pod. It replaces its old self, whose status it keeps.
  std::optional<Refusal> put(const ObjectPtr& object);
  // The same for an object of -f, of any kind.
  std::optional<Refusal> apply(const Manifest& manifest);
  // The manifest as policies and webhooks leave it: changed, or with a refusal. They also see what its
  // controller makes, but for pods. apply() does this itself.
  Manifest reviewed(Manifest manifest);
  // Deletes the stored object of that name, if there is one, with the controllers and the pods that it owns.
  void erase(const Object& object);
  // A workload, with the controller that owns the revision's pods.
  std::optional<Refusal> put(const Revision& revision);

  // The PodGroup that its controller would make, if any. put() does this itself.
  void put_implied_group(const Revision& revision);
  // Creates the pod's missing claims, and admits it. The pod itself is not created.
  PodAdmission admit(const NewPod& pod);
  const Caveats& caveats(const NewPod& pod) { return admitter_.caveats(pod); }
  // Admits the pod, which then waits for a node. Its name must be free.
  tl::expected<ReplicaPtr, Refusal> create(const NewPod& pod);
  // The same for a copy of a pod that was admitted once, which meets only the quotas.
  tl::expected<ReplicaPtr, Refusal> create_copy(const PodPtr& pod);
  // A pod that has been admitted already. It replaces its namesake.
  ReplicaPtr store(const PodPtr& pod);
  // A waiting pod that has been charged to its quotas, too.
  ReplicaPtr enqueue(const PodPtr& pod);
  // At once, as a deletion by force does.
  void remove(Replica& replica);
  // As a controller deletes it. Returns the pod if it stays Terminating on its node, and else null.
  PodPtr remove_gracefully(Replica& replica);
  // The replica must not have been deleted. Its replacement is for the caller to create.
  RemovedPod disrupt(Replica& replica, RemovalCause cause);
  // Once the victims of one round of preemption have all been through remove_pod(). If the pod is replaced,
  // its copy waits for a node.
  void preempted(const RemovedPod& victim, Replica& preemptor);
  // Of the controllers of removed pods, the volumes of started ones, objects that may exist already, and the
  // policies and webhooks that see objects.
  const std::vector<NotJudged>& not_judged() const { return not_judged_; }
  // By the subject of the reviewed manifest.
  const Map<std::string, std::set<std::string>>& policy_warnings() const { return policy_warnings_; }

  // Null if there is none.
  ReplicaPtr find(const ObjectKey& key);
  // By name. Those that are being deleted are left out, and go at once if they can.
  Replicas pods_of(const WorkloadResource& workload);
  // By name: those that cannot.
  std::vector<PodPtr> stuck_terminating(const WorkloadResource& workload);

  // The pod has just been placed, on one of `choice` nodes. It may fail to start, and may then lose its node.
  void start(const ReplicaPtr& replica, int choice);
  // Tries again what may have waited for room, a disk or a claim, if retry_all() was called since.
  void retry_starts();

  // Rises whenever a pod is deleted, loses its node or stops being available. While it does not, a controller
  // need look only at those of its pods that were not available.
  uint64_t setbacks() const { return setbacks_; }

  // In the order of their creation.
  std::vector<PodPtr> waiting() const;
  std::vector<PodPtr> waiting(const GangKey& gang) const;
  // Those that bear on the manifest's rollout: its own, its gang's, and any that the room of its pods may
  // help.
  std::vector<PodPtr> waiting_beside(const Manifest& manifest);
  // The waiting pods that have not been taken since room was freed that may help them, or since retry_all().
  Replicas take_untried();
  void retry_all() {
    retry_helped(kNoNode);
    retries_all_ = true;
  }
  // As retry_all(), if a pod was spared a try that might have changed its message. Returns whether one was.
  bool retry_passed_over();

 private:
  // A pod has left the node.
  void retry_helped(NodeId node);
  ReplicaPtr track(const PodPtr& pod);
  void file_by_controller(const ReplicaPtr& replica);
  // Its waiting pods, and others. One may come twice.
  Replicas candidates_of(const WorkloadResource& workload);
  void add_fellow_members(Replicas& untried);
  void retry_members(const PodGroup& group);
  std::optional<Refusal> create_stateful_claims(const NewPod& pod);
  std::optional<Refusal> create_ephemeral_claims(std::span<const ClaimPtr> claims);
  bool is_released(const PersistentVolumeClaim& claim);

  ClusterSnapshot& snapshot_;
  Backlog backlog_;
  Admitter admitter_{snapshot_.cluster(), snapshot_.settings()};
  // Every waiting pod, and the placed ones that anyone has asked for.
  Map<ObjectKey, ReplicaPtr> replicas_;
  Replicas queue_;
  // All that are or were in it, by their controller, from the first pods_of() on.
  std::optional<std::map<ObjectKey, Replicas>> by_controller_;
  Map<GangKey, Replicas> members_;  // of the queue; as there, some may no longer wait
  size_t tried_ = 0;
  std::vector<NodeId> freed_;  // since the whole queue was last gone through
  // Positions in the queue of those that the last taken pods may yet help, by their arrival or their victims.
  std::vector<size_t> passed_over_;
  bool retries_all_ = false;
  bool has_passed_over_ = false;
  std::vector<NotJudged> not_judged_;
  Map<std::string, std::set<std::string>> policy_warnings_;
  PodStarter starter_{snapshot_};
  std::vector<std::pair<ReplicaPtr, int>> unstarted_;  // with their choice of nodes
  std::vector<std::pair<ReplicaPtr, std::vector<ClaimPtr>>> lacking_claims_;
  bool starts_are_stale_ = false;
  bool has_tried_all_claims_ = false;
  uint64_t setbacks_ = 0;
};

}  // namespace berth::simulation
