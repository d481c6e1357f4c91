#include "input/bytes/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <vector>

#include "input/bytes/archive_handle.h"

namespace berth::input {
namespace {

using namespace std::literals;

constexpr size_t kArchiveBufferBytes = 64 << 10;

// libarchive gives names in the locale's encoding, and in the C locale it loses those with accents.
class Utf8Names {
 public:
  Utf8Names() : before_(uselocale(utf8())) {}
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() { uselocale(before_); }

 private:
  static locale_t utf8() {
    static const locale_t kLocale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return kLocale;
  }

  locale_t before_;
};

class Unpacker {
 public:
  Unpacker(const ByteReader& bytes, const std::string& name, const ArchiveLimits& limits)
      : bytes_(bytes),
        limits_(limits),
        handle_(std::cref(bytes), name),
        entry_(limits.growth.unpacked([this](std::span<char> room) { return handle_.read(room); },
                                      UnpackingLimit::Layer::Archive, name)) {}

  Result<> read(EntryVisitor visitor) {
    archive_read_support_format_tar(handle_.get());
    archive_read_support_format_zip_streamable(handle_.get());
    if (auto opened = handle_.open(); !opened) return opened;
    const ByteReader entry_bytes = [this](std::span<char> room) { return read_entry(room); };
    for (int64_t entries = 1;; ++entries) {
      const Result<archive_entry*> entry = next_entry();
      if (!entry) return fail(entry.error());
      if (*entry == nullptr) return finish();
      if (entries > limits_.entries)
        return handle_.refuse(fmt::format("the archive has more than {} entries", limits_.entries));
      if (archive_entry_size(*entry) > limits_.bytes - unpacked_) return refuse_size();
      const char* path = archive_entry_pathname(*entry);
      if (path == nullptr || *path == '\0')
        return handle_.refuse(
            "the archive has an entry whose name cannot be read; unpack it and give the directory");
      if (archive_entry_filetype(*entry) == AE_IFREG) {
        if (auto visited = visitor(path, entry_bytes); !visited)
          return handle_.fault() ? fail(*handle_.fault()) : visited;
      }
      // libarchive's own skipping would not heed the limits.
      if (auto skipped = drain(entry_bytes); !skipped) return skipped;
    }
  }

 private:
  Result<> drain(const ByteReader& bytes) {
    while (true) {
      const Result<size_t> count = bytes(unread_);
      if (!count) return fail(count.error());
      if (*count < unread_.size()) return {};
    }
  }

  // Null after the last.
  Result<archive_entry*> next_entry() {
    const Utf8Names names;
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    if (status == ARCHIVE_EOF) return nullptr;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return handle_.refuse_damage();
    if (archive_entry_is_encrypted(entry) != 0)
      return handle_.refuse("the archive is encrypted; unpack it and give the directory");
    archive_entry_pathname(entry);  // converts the name, and keeps it
    return entry;
  }

  Result<size_t> read_entry(std::span<char> room) {
    Result<size_t> count = entry_(room);
    if (!count) return handle_.refuse(count.error().cause);
    unpacked_ += static_cast<int64_t>(*count);
    if (unpacked_ > limits_.bytes) return refuse_size();
    return count;
  }

  // libarchive takes a tar that stops between two entries for whole. And gzip's checksum comes last.
  Result<> finish() {
    const bool is_tar = (archive_format(handle_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
    const bool has_end = archive_filter_bytes(handle_.get(), 0) > archive_read_header_position(handle_.get());
    if (is_tar && !has_end) return handle_.refuse("the archive is cut short");
    return drain(bytes_);
  }

  tl::unexpected<Error> refuse_size() {
    return handle_.refuse(fmt::format(
        "the archive unpacks to more than {} GiB; unpack it and give the directory", limits_.bytes >> 30));
  }

  const ByteReader& bytes_;
  const ArchiveLimits& limits_;
  ArchiveHandle handle_;
  ByteReader entry_;
  std::vector<char> unread_ = std::vector<char>(kArchiveBufferBytes);
  int64_t unpacked_ = 0;
};

}  // namespace

Result<bool> is_archive(std::string_view signature) {
  const auto has = [signature](std::string_view bytes, size_t at = 0) {
    return signature.substr(std::min(at, signature.size())).starts_with(bytes);
  };
  if (has("7z\xbc\xaf\x27\x1c") || has("Rar!\x1a\x07") || has("\x04\x22\x4d\x18"))
    return fail("berth reads no 7z, RAR or LZ4; unpack it and give what it holds");
  constexpr size_t kTarSignatureAt = 257;
  return has("ustar\0"sv, kTarSignatureAt) || has("ustar  \0"sv, kTarSignatureAt) || has("PK\x03\x04");
}

Result<> read_archive(const ByteReader& bytes, const std::string& name, EntryVisitor visitor,
                      const ArchiveLimits& limits) {
  return Unpacker(bytes, name, limits).read(visitor);
}

}  // namespace berth::input
