#include "input/bytes/compression.h"

#include <archive.h>
#include <fmt/core.h>

#include "input/bytes/archive_handle.h"
#include "input/bytes/gzip.h"
#include "input/limits.h"

namespace berth::input {
namespace {

int filter_for(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return ARCHIVE_FILTER_GZIP;
  if (start.starts_with("BZh") && start.find("1AY&SY") == 4) return ARCHIVE_FILTER_BZIP2;
  if (start.starts_with("\xfd\x37zXZ")) return ARCHIVE_FILTER_XZ;
  if (start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\x50\x2a\x4d\x18"))
    return ARCHIVE_FILTER_ZSTD;
  return ARCHIVE_FILTER_NONE;
}

// Left to choose, libarchive stacks filters, and what passes between them could not be counted.
Result<ByteReader> through_filter(int filter, ByteReader packed, const std::string& name) {
  const auto handle = std::make_shared<ArchiveHandle>(std::move(packed), name);
  archive_read_append_filter(handle->get(), filter);
  archive_read_support_format_raw(handle->get());
  if (auto opened = handle->open(); !opened) return fail(opened.error());
  if (archive_entry* entry = nullptr; archive_read_next_header(handle->get(), &entry) != ARCHIVE_OK)
    return handle->refuse_damage();
  return ByteReader([handle](std::span<char> room) { return handle->read(room); });
}

}  // namespace

ByteReader UnpackingLimit::packed(ByteReader file) const {
  return [counts = counts_, file = std::move(file)](std::span<char> room) {
    Result<size_t> count = file(room);
    counts->packed += count.value_or(0);
    return count;
  };
}

ByteReader UnpackingLimit::unpacked(ByteReader bytes, Layer layer, std::string name) const {
  return [counts = counts_, bytes = std::move(bytes), layer,
          name = std::move(name)](std::span<char> room) -> Result<size_t> {
    Result<size_t> count = bytes(room);
    const size_t total = counts->unpacked.at(static_cast<size_t>(layer)) += count.value_or(0);
    if (total <= kMaxObjectBytes + kMaxUnpackingGrowth * counts->packed) return count;
    return fail(
        fmt::format("it unpacks to more than {} times its size; if that is meant, extract or gunzip it first",
                    kMaxUnpackingGrowth),
        {name});
  };
}

bool is_compressed(std::string_view signature) { return filter_for(signature) != ARCHIVE_FILTER_NONE; }

Result<ByteReader> decompressed(ByteReader bytes, const std::string& name, const UnpackingLimit& limit) {
  // A download may have been compressed once more on its way.
  constexpr int kMostLayers = 3;
  for (int layers = 0;; ++layers) {
    const Result<int> filter = peek_signature(bytes).map(filter_for);
    if (!filter) return fail(filter.error());
    if (*filter == ARCHIVE_FILTER_NONE) return bytes;
    if (layers == kMostLayers)
      return fail(fmt::format("it is compressed more than {} times over; unpack it first", layers), {name});
    Result<ByteReader> inner = *filter == ARCHIVE_FILTER_GZIP
                                   ? gunzipped(std::move(bytes), name)
                                   : through_filter(*filter, std::move(bytes), name);
    if (!inner) return inner;
    bytes = limit.unpacked(std::move(*inner), UnpackingLimit::Layer::Compression, name);
  }
}

}  // namespace berth::input
