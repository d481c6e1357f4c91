// Finds where a JSON object ends by counting brackets outside strings. It checks nothing else.
#pragma once

#include "input/room.h"

#include <cstdint>
#include <string_view>

namespace berth::input {

class JsonBrackets {
 public:
  enum class Stop : uint8_t { AtEnd, AtListInRoot };

  // Goes on from offset(), to just past the bracket that closes the object or, if asked, one that opens a
  // list directly inside it. False if the text runs out first: call again when there is more.
  bool scan(std::string_view text, Stop stop);

  size_t offset() const { return offset_; }
  bool closed() const { return depth_ == 0; }
  // The line breaks passed.
  int lines() const { return lines_; }
  // For when the text before offset() has been dropped.
  void rewind() { offset_ = 0; }

 private:
  bool step(char byte, Stop stop);
  bool skip_block(std::string_view text, Stop stop);

  size_t offset_ = 0;
  int depth_ = 0;
  int lines_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace berth::input
