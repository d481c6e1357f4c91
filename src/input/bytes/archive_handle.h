// libarchive's reader over a ByteReader, with its errors as berth's. The first fault stands.
#pragma once

#include <archive.h>

#include <array>
#include <memory>
#include <optional>

#include "input/bytes/bytes.h"

namespace berth::input {

class ArchiveHandle {
 public:
  ArchiveHandle(ByteReader bytes, std::string name) : bytes_(std::move(bytes)), name_(std::move(name)) {}
  ArchiveHandle(const ArchiveHandle&) = delete;
  ArchiveHandle& operator=(const ArchiveHandle&) = delete;

  archive* get() const { return archive_.get(); }
  // Once the formats and filters have been chosen.
  Result<> open();
  // The current entry, as a ByteReader.
  Result<size_t> read(std::span<char> room);

  const std::optional<Error>& fault() const { return fault_; }
  tl::unexpected<Error> refuse(std::string cause);
  tl::unexpected<Error> refuse_damage();

 private:
  ByteReader bytes_;
  std::string name_;
  std::array<char, size_t{16} << 10> packed_{};
  std::optional<Error> fault_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
};

}  // namespace berth::input
