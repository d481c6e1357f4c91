// Output that appears whole or not at all. Until then it waits on disk, in a file with no name.
#pragma once

#include <cstdio>
#include <memory>

#include "base/error.h"
#include "cli/room.h"

namespace berth::cli {

class WholeFile {
 public:
  // An empty path, or "-", is standard output. One that ends in .gz is compressed.
  static Result<WholeFile> open(const std::string& path);

  Result<> append(std::string_view text);
  // Writes the head, and then all that was appended. A file that was there is replaced in one step.
  Result<> commit(std::string_view head);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  WholeFile() = default;

  tl::unexpected<Error> failure() const;
  // It takes the descriptor over.
  Result<> copy_to(int descriptor, std::string_view head);

  std::string path_;      // as it was given; empty for standard output
  std::string replaced_;  // the regular file that it leads to, or would; otherwise empty
  std::unique_ptr<std::FILE, Closer> spool_;
};

}  // namespace berth::cli
