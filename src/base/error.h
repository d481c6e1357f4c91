// Failures as values. Only running out of memory, or out of steps (cluster/work_meter.h), throws across a
// room's boundary.
#pragma once

#include <string>
#include <tl/expected.hpp>

namespace berth::base {

// A place in the user's input. An empty file or a line of 0 is unknown.
struct Source {
  std::string file;
  int line = 0;

  // "file:line", or as much of it as is known.
  std::string text() const;
};

struct Error {
  std::string cause;
  Source source;
  bool of_syntax = false;  // the text is not in the format that was tried

  // "file:line: cause".
  std::string text() const;
};

// "invalid YAML: cause".
Error syntax_error(std::string_view format, std::string_view cause, int line = 0);

template <class T = void>
using Result = tl::expected<T, Error>;

tl::unexpected<Error> fail(std::string cause, Source source = {});
tl::unexpected<Error> fail(Error error);

}  // namespace berth::base
