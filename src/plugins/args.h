// The plugins' arguments, with kube-scheduler's defaults. config/ reads and validates them.
#pragma once

#include "api/affinity.h"
#include "api/resources.h"

namespace berth {

struct WeightedResource {
  Symbol name;
  int64_t weight = 1;
};

inline std::vector<WeightedResource> cpu_and_memory() { return {{resource::cpu()}, {resource::memory()}}; }

struct NodeResourcesFitArgs {
  enum class Strategy : uint8_t { LeastAllocated, MostAllocated, RequestedToCapacityRatio };
  struct ShapePoint {
    int32_t utilization = 0;  // 0 to 100, rising
    int32_t score = 0;        // 0 to 10
  };

  std::vector<Symbol> ignored_resources;
  std::vector<Symbol> ignored_resource_groups;
  Strategy strategy = Strategy::LeastAllocated;
  std::vector<WeightedResource> resources = cpu_and_memory();
  std::vector<ShapePoint> shape;
};

struct BalancedAllocationArgs {
  std::vector<WeightedResource> resources = cpu_and_memory();
};

struct NodeAffinityArgs {
  NodeAffinityRules added_affinity;
};

struct PodTopologySpreadArgs {
  enum class Defaulting : uint8_t { System, List };

  Defaulting defaulting = Defaulting::System;
  std::vector<TopologySpreadConstraint> default_constraints;  // under List
};

struct InterPodAffinityArgs {
  int32_t hard_pod_affinity_weight = 1;
  bool ignore_preferred_terms_of_existing_pods = false;
};

struct PluginArgs {
  NodeResourcesFitArgs fit;
  BalancedAllocationArgs balanced_allocation;
  NodeAffinityArgs node_affinity;
  PodTopologySpreadArgs topology_spread;
  InterPodAffinityArgs inter_pod_affinity;
};

}  // namespace berth
