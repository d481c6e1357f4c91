// mimalloc's settings. For main() alone, since only the program links it.
#pragma once

#include <mimalloc.h>
#include <sys/mman.h>

#include <cerrno>

#include "base/text.h"
#include "cli/ending.h"

namespace berth::cli {

// They spare most page faults. mimalloc's own option would also take from the host's hugetlb pool, which
// kills a container that has no share of it. The kernel may decline any of this.
inline void ask_for_huge_pages() {
  constexpr size_t kSegment = size_t{32} << 20U;
  const auto segment_of = [](void* address) {
    return static_cast<char*>(address) - reinterpret_cast<uintptr_t>(address) % kSegment;
  };
  void* block = mi_malloc(1);
  madvise(segment_of(block), kSegment, MADV_HUGEPAGE);
  mi_free(block);
  // Only addresses, for the segments to come.
  constexpr size_t kArena = size_t{16} << 30U;
  void* arena =
      mmap(nullptr, kArena, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED) return;
  madvise(arena, kArena, MADV_HUGEPAGE);
  mi_manage_os_memory(segment_of(arena) + kSegment, kArena - kSegment, /*is_committed=*/true,
                      /*is_large=*/false,
                      /*is_zero=*/true, /*numa_node=*/-1);
}

// A command that loads a cluster and ends favours speed, and one that stays a small footprint.
inline void set_up_allocator(std::string_view command) {
  // Its operator new would abort. This also covers the C libraries, which might blame the input.
  mi_register_error(
      [](int code, void* /*unused*/) {
        if (code == ENOMEM) end_for_lack_of_memory();
      },
      nullptr);
  if (is_listed(command, "check explain simulate capacity audit plan")) ask_for_huge_pages();
#if MI_MALLOC_VERSION < 210
  if (command == "run") mi_option_set(mi_option_decommit_delay, 0);
#else
  if (command == "run") mi_option_set(mi_option_purge_delay, 0);
#endif
}

}  // namespace berth::cli
