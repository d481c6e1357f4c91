// What input may hold. Each limit is far above anything that an API server stores. docs/limits.md lists them.
#pragma once

#include "input/room.h"

#include <cstddef>
#include <string>

namespace berth::input {

// Maps and lists inside one another.
constexpr int kMaxNesting = 256;
// The text of one document, or of one item if it is a List.
constexpr size_t kMaxObjectMebibytes = 64;
constexpr size_t kMaxObjectBytes = kMaxObjectMebibytes << 20;
// Its scalars, maps and lists, each of which takes far more memory than its text need.
constexpr size_t kMaxObjectValues = 2'000'000;
// libyaml compares each %TAG directive with all before it, and copies its prefix into each tag.
constexpr size_t kMaxTagDirectives = 100;
constexpr size_t kMaxTagPrefixBytes = 1024;
// In one file. A few bytes each, they cost far more time than other text.
constexpr size_t kMaxEmptyDocuments = 1'000'000;
// Aliases and unpacking may give kMaxObjectBytes, and so many more for each byte read. Dumps shrink about
// 30-fold.
constexpr size_t kMaxAliasGrowth = 200;
constexpr size_t kMaxUnpackingGrowth = 400;

inline std::string too_many_values() {
  return "an object has more than " + std::to_string(kMaxObjectValues) + " values";
}

}  // namespace berth::input
