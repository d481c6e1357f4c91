#include "cli/output.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <tuple>

#include "base/text.h"

namespace berth::cli {
namespace {

// What a signal would leave on the terminal.
std::atomic<size_t> status_width = 0;
std::atomic<bool> printing_colour = false;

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
  printing_colour = output_palette() == Palette::Terminal;
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  printing_colour = false;
  if (!written) return write_failure();
  return verdict;
}

tl::unexpected<Error> write_failure(const std::string& path) {
  if (errno == EPIPE) return fail("");
  return fail("cannot write the output: " + std::generic_category().message(errno), {path});
}

Palette output_palette() {
  return is_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty() ? Palette::Terminal : Palette::Plain;
}

bool errors_go_to_terminal() { return is_terminal(STDERR_FILENO); }

// A line that wraps could not be taken back.
void print_status(std::string_view text) {
  if (text.empty() && status_width == 0) return;
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    text = text.substr(0, size.ws_col - 1);
  const std::string wipe(status_width.exchange(text.size()), ' ');
  std::fputs(("\r" + wipe + "\r" + std::string(text)).c_str(), stderr);
}

void restore_terminal() {
  const auto send = [](int descriptor, std::string_view codes) {
    std::ignore = write(descriptor, codes.data(), codes.size());
  };
  if (printing_colour) send(STDOUT_FILENO, "\x1b[0m");
  if (status_width > 0) send(STDERR_FILENO, "\r\x1b[K");
}

void print_note(std::string_view text) { tell("", {std::string(text)}); }

void print_warning(const Error& warning) { tell("warning: ", warning); }

void print_error(const Error& error) {
  if (!error.cause.empty()) tell("", error);
}

}  // namespace berth::cli
