// A loop over objects that were read long before waits for memory more than it works, unless it asks ahead.
#pragma once

#include <cstddef>

namespace berth::base {

// Null is fine.
template <class T>
void prefetch(const T* object) {
  constexpr size_t kLine = 64;
  if (object == nullptr) return;
  // To g++ a function that only prefetches does nothing, and it drops the calls.
  asm volatile("");
  const auto* bytes = reinterpret_cast<const char*>(object);
  // A shared pointer's counts stand just before its object.
  __builtin_prefetch(bytes - 2 * sizeof(void*));
#pragma GCC unroll 8
  for (size_t offset = kLine - 2 * sizeof(void*); offset < sizeof(T); offset += kLine)
    __builtin_prefetch(bytes + offset);
  __builtin_prefetch(bytes + sizeof(T) - 1);
}

}  // namespace berth::base
