// A loop over objects that were read long before waits for memory more than it works, unless it asks ahead.
#pragma once

#include <cstddef>

namespace berth::base {

// Any address is safe, but null costs a walk of the page tables.
[[gnu::always_inline]] inline void prefetch_line(const void* address) {
  // To g++ a function that only prefetches does nothing, and it drops the calls.
  asm volatile("");
  __builtin_prefetch(address);
}

// Null is fine.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T* object) {
  constexpr size_t kLine = 64;
  if (object == nullptr) return;
  const auto* bytes = reinterpret_cast<const char*>(object);
  // A shared pointer's counts stand just before its object.
  prefetch_line(bytes - 2 * sizeof(void*));
#pragma GCC unroll 8
  for (size_t offset = kLine - 2 * sizeof(void*); offset < sizeof(T); offset += kLine)
    prefetch_line(bytes + offset);
  prefetch_line(bytes + sizeof(T) - 1);
}

}  // namespace berth::base
