// An allocator whose large blocks go back to the system as soon as they are freed. malloc would keep them,
// and a burst of requests would set the size of the process for good.
#pragma once

#include "server/room.h"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace berth::server {

template <class T>
struct PageAllocator {
  using value_type = T;
  static constexpr size_t kLargeBytes = size_t{64} << 10;

  T* allocate(size_t count) {
    if (count * sizeof(T) < kLargeBytes) return std::allocator<T>().allocate(count);
    void* pages =
        mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return static_cast<T*>(pages);
  }

  void deallocate(T* block, size_t count) {
    if (count * sizeof(T) < kLargeBytes) return std::allocator<T>().deallocate(block, count);
    munmap(block, count * sizeof(T));
  }

  bool operator==(const PageAllocator&) const = default;
};

}  // namespace berth::server
