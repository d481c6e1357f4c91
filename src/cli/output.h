// Results go to standard output, and everything else to standard error.
#pragma once

#include <string_view>

#include "cli/command.h"

namespace berth {

// Returns the verdict, or an error if the text could not be written whole. A reader that has gone is no
// error.
Result<Exit> print(std::string_view text, Exit verdict);

void print_warning(const Error& warning);
void print_error(const Error& error);

}  // namespace berth
