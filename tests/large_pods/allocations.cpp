#include "large_pods/allocations.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace berth {
namespace {

void note(const void* block, int sign) {
  const auto size = static_cast<int64_t>(malloc_usable_size(const_cast<void*>(block)));
  Allocations& counts = allocations();
  counts.calls += sign > 0 ? 1 : 0;
  counts.bytes += sign > 0 ? size : 0;
  counts.held += sign * size;
  counts.peak = std::max(counts.peak, counts.held);
}

}  // namespace

Allocations& allocations() {
  static Allocations counts;
  return counts;
}

}  // namespace berth

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  void* block = std::malloc(size);
  berth::note(block, 1);
  return block;
}

void* operator new(size_t size) {
  if (void* block = operator new(size, std::nothrow)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  berth::note(block, -1);
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
