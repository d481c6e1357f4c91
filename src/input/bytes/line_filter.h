// A text seen line by line on its way to a parser, with some blanked out. Lines keep their numbers.
#pragma once

#include <string_view>

#include "input/bytes/text_stream.h"

namespace berth::input {

// A rule sees at most the first and the last 1024 bytes of a line, without the line break. It runs on
// whichever thread reads.
class LineRule {
 public:
  virtual ~LineRule() = default;

  // False blanks the line.
  virtual bool keeps(std::string_view start, int number) = 0;
  // An error from either ends the reading.
  virtual Result<> end_line(std::string_view /*end*/, int /*number*/) { return {}; }
  virtual Result<> end_text() { return {}; }
};

// Both must outlive the result.
TextStream filter_lines(TextStream& text, LineRule& rule);

}  // namespace berth::input
