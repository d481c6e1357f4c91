// What happens between a pod's binding and its start: its node's kubelet admits it, and its volumes are
// provisioned, attached and mounted. The scheduler sees none of this. For the cluster's thread.
#pragma once

#include "admission/not_judged.h"
#include "simulation/cluster_snapshot.h"

namespace berth::simulation {

// Why a pod for which a node was found does not run.
struct StartFailure {
  enum class Cause : uint8_t {
    DeadNode,
    OtherOs,
    ImageName,
    ClaimNeedsScheduler,  // the pod names its node
    ClaimUnusable,
    NoProvisioner,  // no node has the driver, so the pod's binding never ends
    DriverNotOnNode,
    DiskInUse,
  };

  Cause cause = Cause::DeadNode;
  std::string message;
  // The dead node, the missing driver, or the node that has the disk.
  Symbol culprit;
};

class PodStarter {
 public:
  struct Start {
    std::optional<StartFailure> failure;
    // It starts because it came to the node that has its disk, though others fitted.
    bool by_chance = false;
    std::vector<NotJudged> not_judged;
  };

  // The cluster is as it is before the apply.
  explicit PodStarter(const ClusterSnapshot& snapshot);

  // The pod is on its node, one of `choice` that it fitted. If it starts, its disks are attached there.
  Start start(const PodInfo& pod, int choice);

 private:
  struct Attempt {
    const PodInfo& pod;
    const Node& node;
    int choice;
    Start start;
  };

  std::optional<StartFailure> mount(Attempt& attempt, const PodClaim& used);
  std::optional<StartFailure> bind_without_scheduler(const Attempt& attempt,
                                                     const PersistentVolumeClaim& claim) const;
  std::optional<StartFailure> provision(Attempt& attempt, const PersistentVolumeClaim& claim);
  std::optional<StartFailure> find_driver(const Attempt& attempt, const PersistentVolumeClaim& claim,
                                          const PersistentVolume& volume) const;
  std::optional<StartFailure> attach(Attempt& attempt, const PersistentVolumeClaim& claim,
                                     const PersistentVolume& volume);
  std::optional<bool> needs_attaching(const PersistentVolume& volume) const;
  NodeId holder_of(const ObjectKey& claim, NodeId asking) const;
  bool comes_with_apply(const Symbol& driver) const;

  const ClusterSnapshot& snapshot_;
  const Cluster& cluster_;
  Set<Symbol> drivers_before_;           // those that had a CSIDriver object
  std::optional<Set<Symbol>> on_nodes_;  // the drivers that any CSINode lists
  Map<ObjectKey, NodeId> attached_;      // by claim; it holds while a pod on that node uses the claim
};

constexpr std::string_view kOsLabel = "kubernetes.io/os";

// Whether the node is known to run another system than the one that the pod asks for.
bool runs_other_os(const Node& node, const PodSpec& spec);

}  // namespace berth::simulation
