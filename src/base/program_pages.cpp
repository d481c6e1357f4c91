#include "base/program_pages.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <span>

namespace berth::base {

void unmap_program_pages() {
  const auto unmap = [](dl_phdr_info* file, size_t /*size*/, void* /*unused*/) {
    const auto page = static_cast<uintptr_t>(getpagesize());
    for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
      const uintptr_t start = file->dlpi_addr + segment.p_vaddr;
      const uintptr_t first = (start + page - 1) / page * page;
      const uintptr_t end = (start + segment.p_memsz) / page * page;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
    }
    return 0;
  };
  dl_iterate_phdr(unmap, nullptr);
}

}  // namespace berth::base
