// Results go to standard output, and everything else to standard error.
#pragma once

#include <string_view>

#include "cli/command.h"
#include "report/text/page.h"

namespace berth::cli {

// Returns the verdict, or write_failure() if the text could not be written whole.
Result<Exit> print(std::string_view text, Exit verdict);

// The error of the write that has just failed. If its reader has gone, as head does, there is nothing to say,
// and the cause is empty.
tl::unexpected<Error> write_failure(const std::string& path = {});

// Terminal, if standard output is one and NO_COLOR is not set.
Palette output_palette();

bool errors_go_to_terminal();
// Replaces the line that the last call wrote, and leaves the cursor on it. Empty text wipes it.
void print_status(std::string_view text);
// Takes back the status line and any colour. Safe in a signal handler.
void restore_terminal();
void print_note(std::string_view text);
void print_warning(const Error& warning);
// An empty cause prints nothing.
void print_error(const Error& error);

}  // namespace berth::cli
