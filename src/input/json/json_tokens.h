// A slow second look at a JSON text, for what simdjson does not tell: where things are.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "input/room.h"

namespace berth::input {

struct JsonTokens {
  struct Scalar {
    std::string_view text;  // unchecked
    int line;
  };

  // Of each value in document order. A map's member has the line of its key.
  std::vector<int> value_lines;
  // Keys too.
  std::vector<Scalar> scalars;
  // The first fault in the punctuation, where the scan stopped.
  std::optional<Error> fault;
};

JsonTokens scan_json(std::string_view text, int first_line);

// Tells without building anything. An empty map or list counts twice.
bool has_too_many_values(std::string_view json);

// The offset just past the quote that closes a string, given the offset of its first byte; or npos.
size_t end_of_json_string(std::string_view text, size_t content);

}  // namespace berth::input
