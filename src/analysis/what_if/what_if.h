// What would become of the cluster's pods if nodes were drained, lost or added, or workloads scaled.
#pragma once

#include "analysis/room.h"
#include "analysis/what_if/broken_gangs.h"
#include "simulation/apply_simulation.h"
#include "simulation/pod_removal.h"
#include "simulation/simulate.h"

namespace berth::analysis {

// The values of the flags, as the user wrote them.
struct Scenario {
  std::vector<std::string> drain;      // each a node's name or a label selector
  std::vector<std::string> lose;       // the same
  std::vector<std::string> add_nodes;  // NODE=COUNT
  std::vector<std::string> scale;      // KIND/NAME=N
  // Where a scaled workload is looked for first, or only.
  Symbol ns;
  bool only_in_namespace = false;

  bool empty() const { return drain.empty() && lose.empty() && add_nodes.empty() && scale.empty(); }
};

// CPU in millicores, and memory in bytes.
struct NodeAmounts {
  int64_t pods = 0;
  int64_t cpu = 0;
  int64_t memory = 0;

  bool operator==(const NodeAmounts&) const = default;
};

struct NodeChange {
  enum class Role : uint8_t { Kept, Drained, Lost, Added };

  Symbol name;
  Symbol zone;
  Role role = Role::Kept;
  NodeAmounts allocatable;
  // What its pods request.
  NodeAmounts before;
  NodeAmounts after;
};

// Pods that the eviction API goes on refusing, so that the drain never ends.
struct Blockage {
  // More than one, if the pods are under several, which the API refuses whatever they allow.
  std::vector<ObjectKey> budgets;
  std::string message;
  std::vector<PodPtr> pods;
};

// Data that a pod leaves behind on its node.
struct LeftData {
  enum class Type : uint8_t { EmptyDir, HostPath, Volume, Ephemeral };

  PodPtr pod;
  Type type = Type::EmptyDir;
  Symbol claim;  // of a Volume that no remaining node can reach
};

// Of a workload whose pods had to leave their nodes.
struct WorkloadChange {
  Owner workload;
  int64_t pods = 0;
  int64_t disrupted = 0;   // times that a pod of it was evicted, or lost its node
  int64_t most_moves = 0;  // of any one of its pods
  int64_t pending = 0;     // at the end; rejected ones too
  int64_t lost = 0;
  bool went_down = false;  // at some time it had no ready pod
};

struct WhatIf {
  // The pods that needed a node. A replacement goes by the name of the pod that it replaces.
  Simulation simulation;
  // The node that each replaced pod was on.
  Map<ObjectKey, Symbol> moved_from;
  std::vector<NodeChange> nodes;  // all, by name
  std::vector<LostPod> lost_pods;
  std::vector<Blockage> blockages;
  std::vector<LeftData> left_data;
  std::vector<BrokenGang> broken_gangs;
  // DaemonSet and mirror pods, which stay on a drained node and end with a lost one.
  int64_t node_bound_pods = 0;
  // Those without which kubectl drain refuses to start.
  std::vector<std::string> drain_flags;
  std::vector<WorkloadChange> workloads;  // the worst off first

  // A pod is Pending, rejected or lost, or a drain is blocked.
  bool is_bad_news() const;
};

// The manifests are applied first. The cluster ends as the scenario leaves it. An error is a flag's.
Result<WhatIf> what_if(const Setup& setup, std::span<const Manifest> manifests, const Scenario& scenario);

}  // namespace berth::analysis
