#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <filesystem>

#include "base/text.h"
#include "cli/help/completion.h"
#include "cli/help/help.h"
#include "cli/output.h"

namespace berth::cli {
namespace {

CLI::Option* add_flag(CLI::App& app, const Flag& flag) {
  return std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::optional<bool>>) {
          return app
              .add_flag_function(
                  flag.names, [target](int64_t count) { *target = count > 0; }, flag.help)
              ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        } else if constexpr (std::is_same_v<T, WordedSwitch>) {
          return app.add_flag(flag.names, target->word, flag.help);
        } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          CLI::Option* option = app.add_option(flag.names, *target, flag.help);
          return option->allow_extra_args(option->get_positional());
        } else if constexpr (std::is_same_v<T, std::optional<std::string>>) {
          return app
              .add_option_function<std::string>(
                  flag.names, [target](const std::string& text) { *target = text; }, flag.help)
              ->take_last();
        } else {
          return app.add_option(flag.names, *target, flag.help)->take_last();
        }
      },
      flag.target);
}

void describe(CLI::App& app, const Command& command) {
  for (const Flag& flag : command.flags) {
    CLI::Option* option = add_flag(app, flag);
    if (!flag.value_name.empty()) option->type_name(flag.value_name);
    if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
  }
  for (const Command& child : command.subcommands)
    describe(*app.add_subcommand(child.name, child.summary), child);
  if (!command.subcommands.empty()) app.require_subcommand(0, 1);
}

bool takes_value(const CLI::App& app, const std::string& name) {
  const CLI::Option* option = app.get_option_no_throw(name);
  if (option != nullptr && option->get_items_expected_max() > 0) return true;
  return std::ranges::any_of(app.get_subcommands({}),
                             [&](const CLI::App* child) { return takes_value(*child, name); });
}

// Kubernetes' programs read --kube_api_qps as --kube-api-qps. A flag's value stays as it is.
std::vector<std::string> with_dashes(const CLI::App& app, std::vector<std::string> arguments) {
  for (size_t i = 0; i < arguments.size() && arguments[i] != "--"; ++i) {
    std::string& argument = arguments[i];
    if (argument.starts_with("--"))
      std::replace(argument.begin(), std::ranges::find(argument, '='), '_', '-');
    if (argument.starts_with('-') && takes_value(app, argument)) ++i;
  }
  return arguments;
}

// Go's flags take -v=2, and --name= for an empty value. CLI11 does not, and wants the arguments backwards.
std::vector<std::string> for_parser(const CLI::App& app, const std::vector<std::string>& arguments) {
  std::vector<std::string> result;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    const bool awkward = argument.starts_with('-') && (equals == 2 || equals == argument.size() - 1);
    if (awkward && takes_value(app, argument.substr(0, equals))) {
      result.push_back(argument.substr(0, equals));
      result.push_back(argument.substr(equals + 1));
    } else {
      result.push_back(argument);
    }
  }
  std::ranges::reverse(result);
  return result;
}

// CLI11 lets an exception of its own parsing escape for these.
Result<> check_switches(const Command& command, const std::vector<std::string>& arguments) {
  for (const Flag& flag : command.flags) {
    if (!flag.is_switch() || std::holds_alternative<WordedSwitch*>(flag.target)) continue;
    const std::string name(split(flag.names, ',').back());
    for (const std::string& argument : arguments) {
      if (argument.starts_with(name + "=") && !parse_switch(argument.substr(name.size() + 1)))
        return fail(name + " takes true or false");
    }
  }
  for (const Command& child : command.subcommands) {
    if (Result<> checked = check_switches(child, arguments); !checked) return checked;
  }
  return {};
}

CommandPath chosen(const CLI::App& root_app, const Command& root) {
  CommandPath path = {&root};
  for (const CLI::App* app = &root_app; !app->get_subcommands().empty();) {
    app = app->get_subcommands().front();
    path.push_back(path.back()->subcommand(app->get_name()));
  }
  return path;
}

std::string usage_error(const CLI::App& root, const CommandPath& path, const CLI::ParseError& error) {
  const std::string help = "; see " + full_name(path) + " --help";
  const std::vector<std::string> extra = root.remaining(true);
  if (extra.empty()) return error.what() + help;
  std::vector<std::string_view> known = {"--help"};
  for (const Command& child : path.back()->subcommands) known.push_back(child.name);
  for (const Flag& flag : path.back()->flags) {
    if (!flag.is_argument()) known.push_back(split(flag.names, ',').back());
  }
  // The value is left out: it may be a secret.
  const std::string word = extra.front().substr(0, extra.front().find('='));
  if (word == "-k" || word == "--kustomize")
    return "there is no " + word + "; pipe kustomize build into -f -";
  if (std::error_code ignored; std::filesystem::is_regular_file(word, ignored))
    return "unexpected argument " + word + "; each file needs a flag of its own, or give the directory";
  const std::string hint = did_you_mean(word, known);
  return (word.starts_with('-') ? "unknown flag " : "unknown command or argument ") + word +
         (hint.empty() ? help : hint);
}

struct Invocation {
  CommandPath path;
  bool asks_for_help = false;
};

// Sets the flags' variables. The parser's memory is free again before a command runs.
Result<Invocation> parse_arguments(const Command& root, const std::vector<std::string>& arguments) {
  CLI::App app(root.summary, root.name);
  describe(app, root);
  const std::vector<std::string> words = with_dashes(app, arguments);
  if (const Result<> checked = check_switches(root, words); !checked) return fail(checked.error());
  try {
    app.parse(for_parser(app, words));
  } catch (const CLI::CallForHelp&) {
    return Invocation{chosen(app, root), true};
  } catch (const CLI::ParseError& error) {
    return fail(usage_error(app, chosen(app, root), error));
  }
  return Invocation{chosen(app, root)};
}

Result<Exit> parse_and_run(const Command& root, const std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments.front() == "__complete")
    return print(complete(root, std::span(arguments).subspan(1)), Exit::AllWell);
  const Result<Invocation> invocation = parse_arguments(root, arguments);
  if (!invocation) return fail(invocation.error());
  const CommandPath& path = invocation->path;
  if (invocation->asks_for_help) return print(help_text(path), Exit::AllWell);
  if (path.back()->run) return path.back()->run();
  std::cerr << help_text(path);
  return Exit::NoAnswer;
}

}  // namespace

const Command* Command::subcommand(std::string_view wanted) const {
  const auto found = std::ranges::find(subcommands, wanted, &Command::name);
  return found == subcommands.end() ? nullptr : &*found;
}

std::optional<bool> parse_switch(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "true" || lower == "t" || lower == "1") return true;
  if (lower == "false" || lower == "f" || lower == "0") return false;
  return std::nullopt;
}

Exit run_command(const Command& root, const std::vector<std::string>& arguments) {
  const Result<Exit> result = parse_and_run(root, arguments);
  if (!result) print_error(result.error());
  return result.value_or(Exit::NoAnswer);
}

}  // namespace berth::cli
