// Reads objects from text, as read_objects() does from a file.
#pragma once

#include "input/bytes/files.h"
#include "input/objects.h"
#include "support/rooms.h"

namespace berth {

// name stands for the file, which may be an archive.
inline Result<> parse_objects(std::string_view text, const std::string& name, const InputOptions& options,
                              ObjectVisitor visitor) {
  return visit_files(bytes_of_text(text), name,
                     [&](const InputFile& each) { return read_objects(each, options, visitor); });
}

}  // namespace berth
