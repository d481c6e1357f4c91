#pragma once

#include <cstdint>
#include <limits>

#include "base/bitset.h"
#include "cluster/room.h"

namespace berth::cluster {

// A node's index in every column. It may be given to another node once this one and its pods are gone.
using NodeId = uint32_t;
constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

// Has the size of NodeTable::capacity().
using NodeSet = Bitset;

}  // namespace berth::cluster
