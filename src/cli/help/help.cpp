#include "cli/help/help.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"

namespace berth::cli {
namespace {

HelpSection::Entry help_entry(const Flag& flag) {
  const std::vector<std::string_view> names = split(flag.names, ',');
  HelpSection::Entry entry{join(std::vector<std::string>(names.begin(), names.end()), ", "), flag.help + "."};
  if (!flag.is_argument() && !flag.is_switch()) entry.term += " " + flag.value_name;
  if (flag.choices.size() > 1) entry.text += " One of: " + join(flag.choices, ", ") + ".";
  if (flag.is_repeatable() && !flag.is_argument()) entry.text += " Repeatable.";
  return entry;
}

void print_section(Page& page, const HelpSection& section) {
  constexpr size_t kWidestTerm = 26;
  size_t width = 0;
  for (const auto& [term, text] : section.entries)
    width = std::max(width, std::min(term.size(), kWidestTerm));
  page.line();
  page.line(section.heading + ":");
  for (const auto& [term, text] : section.entries) {
    const bool fits = term.size() <= width;
    if (!fits) page.line(term, kIndent);
    page.paragraph(fmt::format("{:<{}}{}", fits ? term : "", width + kIndent, text), kIndent,
                   width + kIndent);
  }
}

// A plugin's examples start with "kubectl berth".
std::string as_called(std::string line, const Command& root) {
  constexpr std::string_view kProgram = "berth";
  return line.replace(line.find(kProgram), kProgram.size(), root.name);
}

Result<Exit> run_help(const Command& root, const std::vector<std::string>& names) {
  CommandPath path = {&root};
  for (const std::string& name : names) {
    const Command* child = path.back()->subcommand(name);
    if (child == nullptr)
      return fail(fmt::format("unknown command {}; see {} --help", name, full_name(path)));
    path.push_back(child);
  }
  return print(help_text(path), Exit::AllWell);
}

}  // namespace

std::string full_name(const CommandPath& path) {
  std::vector<std::string> names;
  for (const Command* command : path) names.push_back(command->name);
  return join(names, " ");
}

std::string usage_line(const CommandPath& path) {
  const Command& command = *path.back();
  std::string line = full_name(path) + (command.subcommands.empty() ? "" : " COMMAND");
  for (const Flag& flag : command.flags) {
    if (flag.is_argument())
      line += " " + (flag.value_name.empty() ? "[" + flag.names + "]" : flag.value_name);
  }
  return line + (std::ranges::all_of(command.flags, &Flag::is_argument) ? "" : " [FLAGS]");
}

std::vector<HelpSection> help_sections(const Command& command) {
  std::vector<HelpSection> sections = {{"Commands"}, {"Arguments"}, {"Flags"}};
  for (const Command& child : command.subcommands)
    sections.front().entries.push_back({child.name, child.summary});
  for (const Flag& flag : command.flags) {
    if (flag.help.empty()) continue;
    const std::string heading = flag.is_argument() ? "Arguments" : flag.heading;
    auto section = std::ranges::find(sections, heading, &HelpSection::heading);
    if (section == sections.end()) section = sections.insert(section, {heading});
    section->entries.push_back(help_entry(flag));
  }
  std::erase_if(sections, [](const HelpSection& section) { return section.entries.empty(); });
  return sections;
}

std::string help_text(const CommandPath& path) {
  constexpr size_t kColumns = 80;
  const Command& command = *path.back();
  Page page(Palette::Plain, kColumns);
  page.paragraph(command.summary + ".");
  if (!command.details.empty()) {
    page.line();
    page.paragraph(command.details);
  }
  page.line();
  page.line("Usage: " + usage_line(path));
  page.line();
  page.line("Examples:");
  for (const auto& [purpose, line] : command.examples) {
    page.line("# " + purpose, kIndent);
    page.line(as_called(line, *path.front()), kIndent);
  }
  for (const HelpSection& section : help_sections(command)) print_section(page, section);
  if (!command.subcommands.empty()) {
    page.line();
    page.line(full_name(path) + " COMMAND --help gives a command's flags and examples.");
  }
  return page.take();
}

Command help_command(const Command& root) {
  struct HelpFlags {
    std::vector<std::string> names;
    bool man = false;
  };
  const auto flags = std::make_shared<HelpFlags>();
  return {.name = "help",
          .summary = "Describe a command",
          .examples = {{"The same as --help after the command", "berth help config show"},
                       {"Read about every command", "berth help --man | man -l -"}},
          .flags = {{"COMMAND", &flags->names, "The command to describe", "[COMMAND...]"},
                    {"--man", &flags->man, "Print the man page, which has every command"}},
          .run = [flags, &root] {
            return flags->man ? print(man_page(root), Exit::AllWell) : run_help(root, flags->names);
          }};
}

}  // namespace berth::cli
