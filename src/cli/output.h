// Results go to standard output, and everything else to standard error.
#pragma once

#include <string_view>

#include "cli/command.h"
#include "report/page.h"

namespace berth {

// Returns the verdict, or an error if the text could not be written whole. A reader that has gone is no
// error.
Result<Exit> print(std::string_view text, Exit verdict);

// Terminal, if standard output is one and NO_COLOR is not set.
Palette output_palette();

bool errors_go_to_terminal();
// Replaces the line that the last call wrote, and leaves the cursor on it. Empty text wipes it.
void print_status(std::string_view text);
void print_warning(const Error& warning);
void print_error(const Error& error);

}  // namespace berth
