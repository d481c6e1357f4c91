// The default profile's two resource scores for all nodes, as LocalScorer::score_all() gives them. A pod of a
// new shape spends most of its time here, so they are also written out for AVX2, where the compiler's own
// loops take twice as long.
#pragma once

#include <span>

#include "cluster/shares.h"
#include "plugins/room.h"

namespace berth::plugins {

// The length is a multiple of a word's bits. Returns false, having done nothing, on a CPU without AVX2.
bool try_least_allocated_pair(const ShareLeft& a, const ShareLeft& b, std::span<uint8_t> scores);
void balanced_pair(const ShareLeft& a, const ShareLeft& b, std::span<uint8_t> scores);

}  // namespace berth::plugins
