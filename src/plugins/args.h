// The arguments that more than one file reads, or that a Policy sets, with kube-scheduler's defaults. Other
// arguments are in their plugin's file.
#pragma once

#include <span>

#include "api/core/affinity.h"
#include "api/core/volume.h"
#include "api/resources.h"
#include "plugins/room.h"

namespace berth::plugins {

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

  // Whether a fuller node can score higher.
  bool packs() const {
    if (strategy != Strategy::RequestedToCapacityRatio) return strategy == Strategy::MostAllocated;
    return !std::ranges::is_sorted(shape, std::greater(), &ShapePoint::score);
  }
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

struct NodeLabelArgs {
  std::vector<Symbol> present;
  std::vector<Symbol> absent;
  std::vector<Symbol> present_preference;
  std::vector<Symbol> absent_preference;
};

struct ServiceAffinityArgs {
  std::vector<Symbol> affinity_labels;
  std::vector<Symbol> anti_affinity_labels_preference;
};

struct SelectorSpreadArgs {
  bool services_only = false;  // a Policy's ServiceSpreadingPriority
};

// A Policy turns these on one at a time.
struct NodeConditionsArgs {
  bool health = true;  // ready, with disk and network, and not cordoned
  bool memory_pressure = true;
  bool disk_pressure = true;
  bool pid_pressure = true;
};

struct InTreeVolumeLimitsArgs {
  struct Limit {
    VolumeSource::Type type;
    int64_t volumes;
  };

  std::vector<Limit> limits = {{VolumeSource::Type::AwsEbs, 39},
                               {VolumeSource::Type::GcePd, 16},
                               {VolumeSource::Type::AzureDisk, 16},
                               {VolumeSource::Type::Cinder, 256}};
};

std::span<const std::string_view> spellings(NodeResourcesFitArgs::Strategy strategy);
std::span<const std::string_view> spellings(PodTopologySpreadArgs::Defaulting defaulting);

}  // namespace berth::plugins
