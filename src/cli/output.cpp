#include "cli/output.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/text.h"

namespace berth {
namespace {

void tell(std::string_view kind, const Error& error) {
  const std::string line = "berth: " + std::string(kind) + printable(error.text()) + "\n";
  std::fputs(line.c_str(), stderr);
}

}  // namespace

Result<Exit> print(std::string_view text, Exit verdict) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (written || errno == EPIPE) return verdict;
  return fail("cannot write the output: " + std::generic_category().message(errno));
}

void print_warning(const Error& warning) { tell("warning: ", warning); }

void print_error(const Error& error) { tell("", error); }

}  // namespace berth
