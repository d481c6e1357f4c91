// Bytes as they come from a file, before they are unpacked or taken for text.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/error.h"
#include "input/room.h"

namespace berth::input {

// What messages call the file at path.
inline std::string file_name(const std::string& path) { return path == "-" ? "standard input" : path; }

// Fills the room, unless the input ends first, and gives the count.
using ByteReader = std::function<Result<size_t>(std::span<char> room)>;

// "-" is standard input.
Result<ByteReader> open_bytes(const std::string& path);
// text must outlive the reader.
ByteReader bytes_of_text(std::string_view text);

// Enough of the start to tell a format by. The reader still gives all its bytes afterwards.
Result<std::string> peek_signature(ByteReader& reader);

}  // namespace berth::input
