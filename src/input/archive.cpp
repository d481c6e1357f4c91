#include "input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <optional>
#include <vector>

namespace berth {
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
      : bytes_(bytes), name_(name), limits_(limits) {}

  Result<> read(EntryVisitor visitor) {
    if (auto opened = open(); !opened) return opened;
    const ByteReader entry_bytes = [this](std::span<char> room) { return read_entry(room); };
    std::vector<char> unread(kArchiveBufferBytes);
    for (int64_t entries = 1;; ++entries) {
      const Result<archive_entry*> entry = next_entry();
      if (!entry) return fail(entry.error());
      if (*entry == nullptr) return finish();
      if (entries > limits_.entries)
        return refuse(fmt::format("the archive has more than {} entries", limits_.entries));
      if (archive_entry_size(*entry) > limits_.bytes - unpacked_) return refuse_size();
      const char* path = format() == ARCHIVE_FORMAT_RAW ? "" : archive_entry_pathname(*entry);
      if (path == nullptr || (*path == '\0' && format() != ARCHIVE_FORMAT_RAW))
        return refuse("the archive has an entry whose name cannot be read; unpack it and give the directory");
      if (archive_entry_filetype(*entry) == AE_IFREG) {
        if (auto visited = visitor(path, entry_bytes); !visited) return fault_ ? fail(*fault_) : visited;
      }
      // libarchive's own skipping would not heed the limit.
      if (auto skipped = drain(entry_bytes, unread); !skipped) return skipped;
    }
  }

 private:
  static Result<> drain(const ByteReader& bytes, std::span<char> room) {
    while (true) {
      const Result<size_t> count = bytes(room);
      if (!count) return fail(count.error());
      if (*count < room.size()) return {};
    }
  }

  Result<> open() {
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd, archive_read_support_format_tar,
          archive_read_support_format_zip_streamable, archive_read_support_format_raw})
      support(archive_.get());
    const auto feed = [](archive* /*unused*/, void* self, const void** data) -> la_ssize_t {
      auto& unpacker = *static_cast<Unpacker*>(self);
      const Result<size_t> count = unpacker.bytes_(unpacker.packed_);
      if (!count) unpacker.fault_ = count.error();
      *data = unpacker.packed_.data();
      return count ? static_cast<la_ssize_t>(*count) : -1;
    };
    if (archive_read_open(archive_.get(), this, nullptr, feed, nullptr) != ARCHIVE_OK) return refuse_damage();
    return {};
  }

  // Null after the last.
  Result<archive_entry*> next_entry() {
    const Utf8Names names;
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return nullptr;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return refuse_damage();
    if (archive_entry_is_encrypted(entry) != 0)
      return refuse("the archive is encrypted; unpack it and give the directory");
    archive_entry_pathname(entry);  // converts the name, and keeps it
    return entry;
  }

  Result<size_t> read_entry(std::span<char> room) {
    if (fault_) return fail(*fault_);
    size_t filled = 0;
    while (filled < room.size()) {
      const la_ssize_t count = archive_read_data(archive_.get(), &room[filled], room.size() - filled);
      if (count < 0) return refuse_damage();
      if (count == 0) break;
      filled += static_cast<size_t>(count);
      if (unpacked_ += count; unpacked_ > limits_.bytes) return refuse_size();
    }
    return filled;
  }

  // libarchive takes a tar that stops between two entries for whole. And gzip's checksum comes last.
  Result<> finish() {
    const bool has_end =
        archive_filter_bytes(archive_.get(), 0) > archive_read_header_position(archive_.get());
    if (format() == ARCHIVE_FORMAT_TAR && !has_end) return refuse("the archive is cut short");
    return drain(bytes_, packed_);
  }

  int format() const { return archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK; }

  // The first fault stands.
  tl::unexpected<Error> refuse(std::string cause) {
    if (!fault_) fault_ = Error{std::move(cause), {name_}};
    return fail(*fault_);
  }

  tl::unexpected<Error> refuse_damage() {
    const char* detail = archive_error_string(archive_.get());
    return refuse("the archive is damaged or cut short" + (detail != nullptr ? ": "s + detail : ""));
  }

  tl::unexpected<Error> refuse_size() {
    return refuse(fmt::format("the archive unpacks to more than {} GiB; unpack it and give the directory",
                              limits_.bytes >> 30));
  }

  const ByteReader& bytes_;
  const std::string& name_;
  const ArchiveLimits& limits_;
  std::vector<char> packed_ = std::vector<char>(kArchiveBufferBytes);
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
  int64_t unpacked_ = 0;
  std::optional<Error> fault_;
};

}  // namespace

Result<bool> is_archive(std::string_view start) {
  const auto has = [start](std::string_view signature, size_t at = 0) {
    return start.substr(std::min(at, start.size())).starts_with(signature);
  };
  if (has("7z\xbc\xaf\x27\x1c") || has("Rar!\x1a\x07") || has("\x04\x22\x4d\x18"))
    return fail("berth reads no 7z, RAR or LZ4; unpack it and give what it holds");
  constexpr size_t kTarSignatureAt = 257;
  const bool is_tar = has("ustar\0"sv, kTarSignatureAt) || has("ustar  \0"sv, kTarSignatureAt);
  const bool is_zip = has("PK\x03\x04");
  const bool is_bzip2 = has("BZh") && has("1AY&SY", 4);
  const bool is_gzip = has("\x1f\x8b");
  const bool is_xz = has("\xfd\x37zXZ");
  const bool is_zstd = has("\x28\xb5\x2f\xfd") || has("\x50\x2a\x4d\x18");
  return is_tar || is_zip || is_bzip2 || is_gzip || is_xz || is_zstd;
}

Result<> read_archive(const ByteReader& bytes, const std::string& name, EntryVisitor visitor,
                      const ArchiveLimits& limits) {
  return Unpacker(bytes, name, limits).read(visitor);
}

}  // namespace berth
