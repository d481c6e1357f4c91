// The nodes of an explanation, in the order in which people want them.
#pragma once

#include "analysis/room.h"
#include "engine/explanation.h"

namespace berth::analysis {

// Nodes that fail for the same reasons.
struct NodeGroup {
  std::vector<const NodeVerdict*> nodes;  // the nearest miss first
  int64_t size = 0;                       // with those that a summary leaves out
};

// The nodes that the pod does not fit, the nearest misses first.
std::vector<NodeGroup> group_misses(const Explanation& explanation);
// The nodes that it fits: the winner, then by falling total.
std::vector<const NodeVerdict*> rank_feasible(const Explanation& explanation);

}  // namespace berth::analysis
