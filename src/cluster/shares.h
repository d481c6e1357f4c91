// One resource of every node in sixteen bits, for the scorers' vector loops. Worked out on first use, and
// then patched where nodes changed.
//
// A resource score is a percentage of a node's size, which takes a 64-bit division for each node. Here each
// node keeps the inverse of its size and the share that is free, so a pod's share is one 16-bit
// multiplication, and sixteen nodes go at once. Every rounding errs towards more room.
//
// Invariant: a share is never below the true one, and above it by at most its slack. So a score that is not
// within the slack of a whole number is exact, and any other is a bound from above.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "cluster/node_set.h"

namespace berth::cluster {

struct ResourceColumn;

// A share is a percentage with this many binary places.
constexpr int kFractionBits = 9;
constexpr uint16_t kFractionMask = (1 << kFractionBits) - 1;
constexpr uint16_t kWholeNode = 100 << kFractionBits;

constexpr uint16_t slack_for(uint16_t factor) { return 3 * factor + 1; }

// The share of each node that would be free with one more pod: kWholeNode if it lacks the resource, and never
// below 0. The true share is less than that by at most slack.
struct ShareLeft {
  const uint16_t* before;
  const uint16_t* inverse_size;
  // The pod's share of the smallest node is request times factor. No share above most is multiplied.
  uint16_t request;
  uint16_t factor;
  uint16_t most;
  uint16_t slack;

  uint16_t operator[](size_t node) const {
    const auto part = static_cast<uint16_t>(uint32_t{inverse_size[node]} * request >> 16U);
    const auto taken = static_cast<uint16_t>(std::min(part, most) * factor);
    return std::max(before[node], taken) - taken;
  }
  bool operator==(const ShareLeft&) const = default;
};

class Shares {
 public:
  // Which of a column's sums counts as in use.
  enum class Sum : uint8_t { Requested, NonZero };

  void rebuild(const ResourceColumn& column);
  void patch(const ResourceColumn& column, NodeId node);
  // Valid until the next change. Nothing if the request dwarfs the smallest node, so that too few bits are
  // left.
  std::optional<ShareLeft> left_with(Sum sum, int64_t request) const;

 private:
  void store(const ResourceColumn& column, NodeId node);

  int64_t smallest_ = 0;  // no node that has the resource has less
  std::vector<uint16_t> inverse_size_;
  std::vector<uint16_t> unrequested_;
  std::vector<uint16_t> unrequested_non_zero_;
  // The nodes on which those two differ. With none, two scorers read the one column.
  int differing_ = 0;
};

}  // namespace berth::cluster
