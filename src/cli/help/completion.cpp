#include "cli/help/completion.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"

namespace berth::cli {
namespace {

constexpr std::string_view kOfferFiles = ":0\n";
constexpr std::string_view kOfferNoFiles = ":4\n";

const Flag* flag_named(const Command& command, std::string_view name) {
  const auto found = std::ranges::find_if(
      command.flags, [&](const Flag& flag) { return std::ranges::count(split(flag.names, ','), name) > 0; });
  return found == command.flags.end() ? nullptr : &*found;
}

std::string offer(std::string_view typed, std::string_view candidate, std::string_view description = {}) {
  if (!candidate.starts_with(typed)) return {};
  return fmt::format("{}{}{}\n", candidate, description.empty() ? "" : "\t", description);
}

std::string offer_values(const Flag* flag, std::string_view typed) {
  if (flag == nullptr) return std::string(kOfferNoFiles);
  if (flag->names == "FILE" || flag->value_name == "FILE" || flag->value_name == "PATH")
    return std::string(kOfferFiles);
  std::string lines;
  for (const std::string& choice : flag->choices) lines += offer(typed, choice);
  return lines.append(kOfferNoFiles);
}

std::string offer_flags(const Command& command, std::string_view typed) {
  if (const size_t equals = typed.find('='); equals != std::string_view::npos)
    return offer_values(flag_named(command, typed.substr(0, equals)), typed.substr(equals + 1));
  std::string lines = offer(typed, "--help", "Describe this command");
  for (const Flag& flag : command.flags) {
    if (flag.help.empty()) continue;
    for (const std::string_view name : split(flag.names, ',')) lines += offer(typed, name, flag.help);
  }
  return lines.append(kOfferNoFiles);
}

std::string offer_arguments(const Command& command, std::string_view typed) {
  std::string lines;
  for (const Command& child : command.subcommands) lines += offer(typed, child.name, child.summary);
  const auto argument = std::ranges::find_if(command.flags, &Flag::is_argument);
  return lines + offer_values(argument == command.flags.end() ? nullptr : &*argument, typed);
}

Result<Exit> print_completion(std::string_view shell) {
  if (shell.empty()) return fail("completion needs a shell: bash, zsh or fish");
  const std::string_view script = shell == "bash"  ? bash_completion()
                                  : shell == "zsh" ? zsh_completion()
                                                   : fish_completion();
  // zsh looks for #compdef on the very first line.
  return print(script.substr(script.find('#')), Exit::AllWell);
}

}  // namespace

std::string complete(const Command& root, std::span<const std::string> words) {
  if (words.empty()) return offer_arguments(root, {});
  const std::string& typed = words.back();
  words = words.first(words.size() - 1);
  // The arguments of help are commands.
  if (!words.empty() && words.front() == "help" && !typed.starts_with('-')) words = words.subspan(1);
  const Command* command = &root;
  const Flag* awaiting_value = nullptr;
  for (const std::string& word : words) {
    if (std::exchange(awaiting_value, nullptr) != nullptr) continue;
    if (const Command* child = command->subcommand(word)) {
      command = child;
    } else if (const Flag* flag = flag_named(*command, word);
               flag && !flag->is_switch() && !flag->is_argument()) {
      awaiting_value = flag;
    }
  }
  if (awaiting_value != nullptr) return offer_values(awaiting_value, typed);
  return typed.starts_with('-') ? offer_flags(*command, typed) : offer_arguments(*command, typed);
}

Command completion_command() {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print the script that lets a shell complete berth's commands and flags",
          .details =
              "The Debian package installs these scripts itself. To keep one, put its line in the shell's "
              "start-up file.",
          .examples = {{"In bash", "source <(berth completion bash)"},
                       {"In zsh, after compinit", "source <(berth completion zsh)"},
                       {"In fish", "berth completion fish | source"}},
          .flags = {{"SHELL", shell.get(), "The shell", "SHELL", {"bash", "zsh", "fish"}}},
          .run = [shell] { return print_completion(*shell); }};
}

}  // namespace berth::cli
