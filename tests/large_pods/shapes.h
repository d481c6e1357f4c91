// Pods that the API server accepts, with lists as long as one likes.
#pragma once

#include <string>
#include <vector>

#include "base/random.h"
#include "support/rooms.h"

namespace berth {

// As JSON, without the outer braces.
struct LargePod {
  std::string labels;
  std::string spec;
};

size_t shape_count();
// Its lists have about that many items, in random order. Its first container asks for 600m cpu.
LargePod large_pod(const std::vector<size_t>& shapes, int size, Random random);

}  // namespace berth
