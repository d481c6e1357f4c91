// A command's description as --help, and all of them as a man page.
#pragma once

#include "cli/command.h"

namespace berth::cli {

// The commands from the root down to one of them.
using CommandPath = std::vector<const Command*>;

// "berth config check".
std::string full_name(const CommandPath& path);
// "berth explain [POD...] [FLAGS]".
std::string usage_line(const CommandPath& path);

struct HelpSection {
  struct Entry {
    std::string term;  // "-n, --namespace NAME"
    std::string text;
  };

  std::string heading;
  std::vector<Entry> entries;
};

// The subcommands, the arguments, and the flags that are not hidden.
std::vector<HelpSection> help_sections(const Command& command);

std::string help_text(const CommandPath& path);
std::string man_page(const Command& root);

}  // namespace berth::cli
