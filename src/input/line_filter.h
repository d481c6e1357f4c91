// A text seen line by line on its way to a parser, with parts blanked out. Lines keep their numbers.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "input/text_stream.h"

namespace berth {

// Is given the start of a line, without its line break, and its number. If it returns some text, all is
// blanked from the line's start to the end of that text's next occurrence.
using LineRule = std::function<std::string(std::string_view line, int number)>;

// text must outlive the result. The rule runs on whichever thread reads. unfinished is the error's cause if a
// part to be blanked never ends.
TextStream filter_lines(TextStream& text, LineRule rule, std::string unfinished = {});

}  // namespace berth
