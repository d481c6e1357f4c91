// How a command describes itself. The flag library, which is slow to compile, stays in command.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"
#include "cli/room.h"

namespace berth::cli {

enum class Exit : uint8_t { AllWell = 0, BadNews = 1, NoAnswer = 2 };

// A switch that also takes --name=WORD. Alone, it gives "true".
struct WordedSwitch {
  std::string word = "false";
};

struct Flag {
  // A bool takes --name or --name=false. A vector takes one value each time the flag is given. An optional
  // stays empty unless the flag is given.
  using Target = std::variant<bool*, int64_t*, double*, std::string*, std::vector<std::string>*,
                              std::optional<bool>*, std::optional<std::string>*, WordedSwitch*>;

  bool is_argument() const { return !names.starts_with('-'); }
  bool is_switch() const {
    return std::holds_alternative<bool*>(target) || std::holds_alternative<std::optional<bool>*>(target) ||
           std::holds_alternative<WordedSwitch*>(target);
  }
  bool is_repeatable() const { return std::holds_alternative<std::vector<std::string>*>(target); }

  std::string names;  // "-c,--cluster-file", or "POD" for the arguments that are not flags
  Target target;
  std::string help;  // empty hides the flag
  // FILE and PATH are completed as files. For an argument, its usage, if that is not "[NAME]".
  std::string value_name;
  std::vector<std::string> choices;  // empty allows anything
  std::string heading = "Flags";
};

struct Example {
  std::string purpose;
  std::string line;
};

// Parsing, --help, the man page and completion all follow from this.
// The flags' targets must live as long as run does: have it hold them.
struct Command {
  // Null if there is none of that name.
  const Command* subcommand(std::string_view wanted) const;

  std::string name;
  std::string summary;
  std::string details;
  std::vector<Example> examples;
  std::vector<Flag> flags;
  // An error is printed, and gives Exit::NoAnswer.
  std::function<Result<Exit>()> run;
  std::vector<Command> subcommands;
};

// Of the words that Go's flags take for true and false.
std::optional<bool> parse_switch(std::string_view word);

// Parses the arguments, which lack the program's name, and runs the command that they choose.
Exit run_command(const Command& root, const std::vector<std::string>& arguments);

}  // namespace berth::cli
