// Each way in which a pool is declared, read into a NodePool that has no offerings yet.
#pragma once

#include "api/decode/fields.h"
#include "load/room.h"
#include "simulation/pools/node_pools.h"

namespace berth::load {

// An item of the settings' nodePools.
NodePool read_pool_settings(Fields& f);

// Of Karpenter. Its `unseen` is all that the status counts.
NodePool read_karpenter_pool(Fields& f);
// Its allocatable is empty until the node is launched.
NodeType read_node_claim(Fields& f);

constexpr std::string_view kPausedAnnotation = "cluster.x-k8s.io/paused";

// Of Cluster API or OpenShift. Nothing for a MachineSet that a MachineDeployment owns.
std::optional<NodePool> read_machine_group(Fields& f);

struct NodeGroup {
  std::string name;  // the cloud's
  int64_t min = 0;
  int64_t max = 0;
  std::optional<int64_t> target;  // the nodes that it has, or has asked the cloud for
  std::string halted;
};

// The status of cluster-autoscaler, as YAML or as the text of its releases before 1.30.
std::vector<NodeGroup> read_node_groups(std::string_view status);

}  // namespace berth::load
