// The default profile's two resource scores for all nodes, as LocalScorer::score_all() gives them. A pod of a
// new shape spends most of its time here, so they are also written out for AVX2 and AVX-512, where the
// compiler's own loops take twice as long.
#pragma once

#include <span>

#include "cluster/shares.h"
#include "engine/plugin.h"
#include "plugins/room.h"

namespace berth::plugins {

// The length is a multiple of a word's bits. Returns false, having done nothing, on a CPU without AVX2.
bool try_least_allocated_pair(const ShareLeft& a, const ShareLeft& b, std::span<uint8_t> scores);
void balanced_pair(const ShareLeft& a, const ShareLeft& b, std::span<uint8_t> scores);

// A scorer whose score_all() is balanced_pair(), if it has two shares.
class BalanceScorer : public LocalScorer {
 public:
  virtual std::span<const ShareLeft> shares_left() = 0;
};

// The sum of both scores, each of its own two shares, with the bounds apart. It too may decline.
bool try_sum_of_pairs(std::span<const ShareLeft> allocated, std::span<const ShareLeft> balanced,
                      std::span<uint8_t> sums, NodeSet& bounds);

}  // namespace berth::plugins
