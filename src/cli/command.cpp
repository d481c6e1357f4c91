#include "cli/command.h"

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/output.h"

namespace berth {
namespace {

CLI::Option* add_flag(CLI::App& app, const Flag& flag) {
  return std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::optional<bool>>) {
          return app
              .add_flag_function(
                  flag.names, [target](int64_t count) { *target = count > 0; }, flag.help)
              ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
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
  if (!command.examples.empty()) app.footer("Examples:\n" + command.examples);
  for (const Flag& flag : command.flags) {
    CLI::Option* option = add_flag(app, flag);
    if (!flag.value_name.empty()) option->type_name(flag.value_name);
    if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
    if (flag.help.empty()) option->group("");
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
  constexpr std::array<std::string_view, 6> kBooleans = {"true", "false", "t", "f", "1", "0"};
  for (const Flag& flag : command.flags) {
    if (!std::holds_alternative<bool*>(flag.target) &&
        !std::holds_alternative<std::optional<bool>*>(flag.target))
      continue;
    const std::string name(split(flag.names, ',').back());
    for (const std::string& argument : arguments) {
      if (argument.starts_with(name + "=") &&
          std::ranges::count(kBooleans, lower_case(argument.substr(name.size() + 1))) == 0)
        return fail(name + " takes true or false");
    }
  }
  for (const Command& child : command.subcommands) {
    if (Result<> checked = check_switches(child, arguments); !checked) return checked;
  }
  return {};
}

const CLI::App& deepest(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : deepest(*app.get_subcommands().front());
}

const Command& chosen(const CLI::App& app, const Command& command) {
  if (app.get_subcommands().empty()) return command;
  const CLI::App& child = *app.get_subcommands().front();
  return chosen(child, *std::ranges::find(command.subcommands, child.get_name(), &Command::name));
}

std::string full_name(const CLI::App& app) {
  return app.get_parent() == nullptr ? app.get_name() : full_name(*app.get_parent()) + " " + app.get_name();
}

std::string usage_error(const CLI::App& root, const CLI::ParseError& error) {
  const CLI::App& app = deepest(root);
  const std::string help = "; see " + full_name(app) + " --help";
  const std::vector<std::string> extra = root.remaining(true);
  if (extra.empty()) return error.what() + help;
  std::vector<std::string> known;
  for (const CLI::App* child : app.get_subcommands({})) known.push_back(child->get_name());
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  // The value is left out: it may be a secret.
  const std::string word = extra.front().substr(0, extra.front().find('='));
  const std::string hint = did_you_mean(word, std::vector<std::string_view>(known.begin(), known.end()));
  return (word.starts_with('-') ? "unknown flag " : "unknown command or argument ") + word +
         (hint.empty() ? help : hint);
}

Result<Exit> parse_and_run(const Command& root, const std::vector<std::string>& arguments) {
  if (const Result<> checked = check_switches(root, arguments); !checked) return fail(checked.error());
  CLI::App app(root.summary, root.name);
  app.get_formatter()->column_width(34);
  describe(app, root);
  try {
    app.parse(for_parser(app, arguments));
  } catch (const CLI::CallForHelp&) {
    return print(app.help(), Exit::AllWell);
  } catch (const CLI::ParseError& error) {
    return fail(usage_error(app, error));
  }
  const Command& command = chosen(app, root);
  if (command.run) return command.run();
  std::cerr << app.help();
  return Exit::NoAnswer;
}

}  // namespace

Exit run_command(const Command& root, const std::vector<std::string>& arguments) {
  const Result<Exit> result = parse_and_run(root, arguments);
  if (!result) print_error(result.error());
  return result.value_or(Exit::NoAnswer);
}

}  // namespace berth
