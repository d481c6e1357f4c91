// The usual ways in which a file gets spoilt on its way from a template, a terminal, a chat or a web page.
// Each function gives "; " and advice if it sees one of them, and otherwise nothing.
#pragma once

#include "input/room.h"

#include <string_view>

namespace berth::input {

// For the start of a file that is something else altogether.
std::string_view remedy_for_start(std::string_view text);
std::string_view remedy_for_line(std::string_view line);
// For text that starts with a character that YAML does not allow.
std::string_view remedy_for_character(std::string_view text);

}  // namespace berth::input
