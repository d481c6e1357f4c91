// What can be told of a pod and a pool without adding a node.
#pragma once

#include <span>

#include "simulation/pools/daemon_pods.h"

namespace berth::simulation {

// Why a new node could not take a pod, even if it were empty. In the order in which they are tested.
enum class Misfit : uint8_t { Taint, Selector, Volume, Size, None };

// A waiting pod, with what it asks of a new node.
struct PoolClient {
  PoolClient(const Cluster& cluster, const PodPtr& waiting);

  Misfit misfit(const Offering& offering, const NodeDaemons::Load& load) const;
  // Whether Karpenter might find a node for it among the types and labels that berth has not seen.
  bool may_fit_unknown_type(const NodePool& pool) const;

  PodPtr pod;
  std::shared_ptr<const Demand> demand;
  std::vector<const NodeSelector*> volumes;  // the nodes that reach each of its bound ones
};

// The pods laid onto nodes of one offering in turn, by their amounts alone. The first must fit.
struct Packing {
  int64_t nodes = 0;
  double on_first = 0;  // the size of the first node's pods, as of size_of()
  double waste = 0;     // the idle share of all the nodes' cpu, plus that of their memory
};

// zones is how many the pool has. A pod that is spread over them leaves its other replicas to the others.
Packing estimate_packing(std::span<const PoolClient* const> pods, const Offering& offering,
                         const NodeDaemons::Load& load, size_t zones);

// For sorting pods, the largest first.
double size_of(const Demand& demand);

}  // namespace berth::simulation
