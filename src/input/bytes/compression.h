// Undoes gzip, bzip2, xz and zstd, within the one limit on all that a path unpacks to.
#pragma once

#include <array>
#include <memory>

#include "input/bytes/bytes.h"

namespace berth::input {

// Compares the bytes that come out, through any number of layers, with those that were read from files. Its
// copies and readers share the counts, and are for one thread at a time.
class UnpackingLimit {
 public:
  // Counted apart, since the bytes of a .tar.gz pass through both.
  enum class Layer : uint8_t { Compression, Archive };

  // The same bytes, which raise the limit as they are read.
  ByteReader packed(ByteReader file) const;
  // The same bytes, up to the limit. name stands for the file in the error.
  ByteReader unpacked(ByteReader bytes, Layer layer, std::string name) const;

 private:
  struct Counts {
    size_t packed = 0;
    std::array<size_t, 2> unpacked{};
  };

  std::shared_ptr<Counts> counts_ = std::make_shared<Counts>();
};

bool is_compressed(std::string_view signature);
// What is not compressed is passed on as it is. name stands for the file in errors.
Result<ByteReader> decompressed(ByteReader bytes, const std::string& name, const UnpackingLimit& limit);

}  // namespace berth::input
