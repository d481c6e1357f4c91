// What a snapshot has of custom resources: their pod sets, cut down as workloads are.
#pragma once

#include "load/snapshot_items.h"
#include "simulation/operators/custom_resources.h"

namespace berth::load {

// A line of JSON for each resource whose pods berth can make.
std::vector<std::string> saved_pod_sets(const CustomResources& resources);

}  // namespace berth::load
