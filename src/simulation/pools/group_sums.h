// Nodes and placed pods, summed by pool or by the label of --group-by.
#pragma once

#include <map>
#include <span>

#include "simulation/cluster_snapshot.h"

namespace berth::simulation {

struct Simulation;

struct GroupSum {
  Symbol name;  // empty for the nodes that have none
  int64_t nodes = 0;
  int64_t new_nodes = 0;  // among those
  int64_t pods = 0;       // that the command placed there
};

struct GroupSums {
  Symbol label;                // empty for pools
  std::vector<GroupSum> rows;  // by name; none if the cluster has no pools and no label was asked for
};

// The added nodes may be in the cluster or not. pods is by node.
GroupSums sum_by_group(const ClusterSnapshot& snapshot, const std::map<Symbol, int64_t>& pods,
                       std::span<const AddedNode> added);
GroupSums sum_placed(const ClusterSnapshot& snapshot, const Simulation& simulation);

}  // namespace berth::simulation
