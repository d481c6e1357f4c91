// What input may hold. Each limit is far above anything that an API server stores.
#pragma once

#include <cstddef>

namespace berth {

// Maps and lists inside one another.
constexpr int kMaxNesting = 256;
// The text of one document, or of one item if it is a List.
constexpr size_t kMaxObjectMebibytes = 64;
constexpr size_t kMaxObjectBytes = kMaxObjectMebibytes << 20;

}  // namespace berth
