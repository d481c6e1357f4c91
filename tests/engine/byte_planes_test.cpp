#include "engine/byte_planes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "base/random.h"
#include "support/rooms.h"
#include "support/vector_sets.h"

namespace berth {
namespace {

constexpr size_t kNodes = 320;

void expect_highest_of_random_sets() {
  Random random(1);
  std::vector<NodeId> all(kNodes);
  std::iota(all.begin(), all.end(), 0);
  for (int trial = 0; trial < 300; ++trial) {
    // Few distinct values, so that there are ties; in numbers of one, two and five bytes.
    const uint64_t step = std::array<uint64_t, 4>{1, 51, 200, 900'000'001}[trial % 4];
    std::vector<uint64_t> values(kNodes);
    for (uint64_t& value : values) value = step * random.below(6);
    BytePlanes planes;
    planes.resize(kNodes, 5 * step);
    planes.set(all, values);

    NodeSet nodes(kNodes);
    uint64_t highest = 0;
    for (uint64_t count = 1 + random.below(trial + 1); count > 0; --count) {
      const size_t node = random.below(kNodes);
      nodes.insert(node);
      highest = std::max(highest, values[node]);
    }
    NodeSet expected(kNodes);
    for (const NodeId node : nodes) expected.set(node, values[node] == highest);

    EXPECT_EQ(planes.keep_highest(nodes), highest) << trial;
    EXPECT_TRUE(nodes == expected) << trial;
  }
}

TEST(BytePlanes, FindsEveryNodeOfTheHighestValueInAnySet) {
  with_each_vector_set(expect_highest_of_random_sets);
}

}  // namespace
}  // namespace berth
