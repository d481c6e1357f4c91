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
  const auto round_down = [](void* address, size_t unit) {
    return static_cast<char*>(address) - reinterpret_cast<uintptr_t>(address) % unit;
  };
  void* block = mi_malloc(1);
  madvise(round_down(block, kSegment), kSegment, MADV_HUGEPAGE);
  mi_free(block);
  // Only addresses, for the segments to come. Some versions have larger ones.
  constexpr size_t kArena = size_t{16} << 30U;
  constexpr size_t kAlignment = 4 * kSegment;
  void* arena = mmap(nullptr, kArena, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED) return;
  madvise(arena, kArena, MADV_HUGEPAGE);
  mi_manage_os_memory(round_down(arena, kAlignment) + kAlignment, kArena - kAlignment, /*is_committed=*/false,
                      /*is_large=*/false, /*is_zero=*/true, /*numa_node=*/-1);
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
#if MI_MALLOC_VERSION < 212
  if (command == "run") mi_option_set_default(mi_option_decommit_delay, 0);
#else
  if (command == "run") mi_option_set_default(mi_option_purge_delay, 0);
#endif
}

}  // namespace berth::cli
