// The files that a path on the command line stands for.
#pragma once

#include <string>

#include "base/function_ref.h"
#include "input/bytes/text_stream.h"

namespace berth::input {

using TextVisitor = FunctionRef<Result<>(TextStream&)>;

struct InputFile {
  // In an archive, it is the archive's name, a slash and the entry's path.
  std::string name;
  // Whether it was found in a directory or an archive, and not named by the user.
  bool found = false;
  // At most once, and during the visit.
  FunctionRef<Result<>(TextVisitor)> read;
};

using FileVisitor = FunctionRef<Result<>(const InputFile&)>;

// A file or "-" stands for itself. A directory stands for the .yaml, .yml and .json files under it, gzipped
// or not, in order of name and without hidden ones; it is an error if there are none. So does an archive, in
// its own order.
Result<> visit_files(const std::string& path, FileVisitor visitor);
// The same for a file that is open, and of which nothing has been read.
Result<> visit_files(ByteReader file, const std::string& name, FileVisitor visitor);

}  // namespace berth::input
