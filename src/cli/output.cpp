#include "cli/output.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "base/text.h"

namespace berth {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return isatty(descriptor) == 1 && environment("TERM") != "dumb"; }

void tell(std::string_view kind, const Error& error) {
  print_status({});
  const std::string line = "berth: " + std::string(kind) + printable(error.text()) + "\n";
  std::fputs(line.c_str(), stderr);
}

}  // namespace

Result<Exit> print(std::string_view text, Exit verdict) {
  print_status({});
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (written || errno == EPIPE) return verdict;
  return fail("cannot write the output: " + std::generic_category().message(errno));
}

Palette output_palette() {
  return is_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty() ? Palette::Terminal : Palette::Plain;
}

bool errors_go_to_terminal() { return is_terminal(STDERR_FILENO); }

// A line that wraps could not be taken back.
void print_status(std::string_view text) {
  static size_t shown = 0;
  if (text.empty() && shown == 0) return;
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    text = text.substr(0, size.ws_col - 1);
  const std::string wipe(std::exchange(shown, text.size()), ' ');
  std::fputs(("\r" + wipe + "\r" + std::string(text)).c_str(), stderr);
}

void print_warning(const Error& warning) { tell("warning: ", warning); }

void print_error(const Error& error) { tell("", error); }

}  // namespace berth
