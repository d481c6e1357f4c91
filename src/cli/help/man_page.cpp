#include "base/format.h"
#include "cli/help/help.h"

namespace berth::cli {
namespace {

constexpr std::string_view kManEnding = R"(.SH EXIT STATUS
.TP
.B 0
All is well.
.TP
.B 1
The answer is bad news: a pod is refused or Pending, a finding is an error, or a scenario fails.
.TP
.B 2
There is no answer, or it could not be written whole.
.SH ENVIRONMENT
.TP
.B KUBECONFIG
The kubeconfig files, as for kubectl.
.B berth run
does not read it.
.TP
.B NO_COLOR
Unless it is empty, a terminal gets no color.
.TP
.B TMPDIR
Where a snapshot for standard output waits until it is whole.
.SH SEE ALSO
.BR kubectl (1).
The manual is installed in
.IR share/doc/berth ,
and the JSON Schemas in
.IR share/berth/schemas .
)";

// One line that roff prints as it is, so that it can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char each : text) {
    switch (each) {
      case '\\':
        line += "\\e";
        break;
      case '-':
        line += "\\-";
        break;
      case '\'':
        line += "\\(aq";
        break;
      case '~':
        line += "\\(ti";
        break;
      default:
        line += each;
    }
  }
  return line;
}

std::string man_body(const Command& command) {
  std::string text = roff(command.summary + ". " + command.details) + "\n.PP\n.B Examples\n.RS\n.nf\n";
  for (const auto& [purpose, line] : command.examples)
    text += fmt::format("# {}\n{}\n", roff(purpose), roff(line));
  text += ".fi\n.RE\n";
  for (const auto& [heading, entries] : help_sections(command)) {
    text += fmt::format(".PP\n.B {}\n.RS\n", roff(heading));
    for (const auto& [term, meaning] : entries)
      text += fmt::format(".TP\n.B {}\n{}\n", roff(term), roff(meaning));
    text += ".RE\n";
  }
  return text;
}

std::string man_subcommands(CommandPath path) {
  std::string text;
  const Command& parent = *path.back();
  path.emplace_back();
  for (const Command& child : parent.subcommands) {
    path.back() = &child;
    text += fmt::format(".SS {}\n{}{}", roff(usage_line(path)), man_body(child), man_subcommands(path));
  }
  return text;
}

}  // namespace

std::string man_page(const Command& root) {
  return ".TH BERTH 1 \"\" \"berth " BERTH_VERSION "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\nberth \\- " +
         root.summary +
         "\n.SH SYNOPSIS\n.B berth\n.IR COMMAND \" [\" FLAGS ]\n.br\n.B kubectl berth\n.IR COMMAND \" [\" "
         "FLAGS ]\n"
         ".SH DESCRIPTION\n" +
         man_body(root) + ".SH COMMANDS\n" + man_subcommands({&root}) + std::string(kManEnding);
}

}  // namespace berth::cli
