// The files in an archive, streamed and never written to disk. For one thread at a time.
#pragma once

#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "input/bytes/compression.h"

namespace berth::input {

// Whether it is tar or zip. The packings that berth knows but cannot read are errors.
Result<bool> is_archive(std::string_view signature);

// path is the one in the archive. What is left unread is skipped.
using EntryVisitor = FunctionRef<Result<>(std::string_view path, const ByteReader& bytes)>;

struct ArchiveLimits {
  int64_t entries = 1'000'000;
  int64_t bytes = int64_t{32} << 30;  // of all entries, unpacked
  UnpackingLimit growth;
};

// bytes must not be compressed. Visits the regular files in the order in which they are stored. name stands
// for the archive in errors. A fault in the archive ends the reading, even if the visitor overlooks it.
Result<> read_archive(const ByteReader& bytes, const std::string& name, EntryVisitor visitor,
                      const ArchiveLimits& limits = {});

}  // namespace berth::input
