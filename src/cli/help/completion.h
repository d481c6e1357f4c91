// The shells' scripts know no command or flag. They ask `berth __complete WORD...`, as kubectl asks its
// plugins.
#pragma once

#include <span>
#include <string_view>

#include "cli/command.h"

namespace berth::cli {

// The last word is the one being typed. Gives a line for each candidate, with any description after a tab,
// and then ":0" if the shell should offer files, or else ":4". After "--flag=", candidates are the bare
// values.
std::string complete(const Command& root, std::span<const std::string> words);

// The files of shells/. cmake/embed.cmake defines them.
std::string_view bash_completion();
std::string_view fish_completion();
std::string_view zsh_completion();

}  // namespace berth::cli
