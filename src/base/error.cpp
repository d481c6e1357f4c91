#include "base/error.h"

namespace berth::base {

std::string Source::text() const {
  if (line == 0) return file;
  return (file.empty() ? "line " : file + ":") + std::to_string(line);
}

std::string Error::text() const {
  const std::string place = source.text();
  return place.empty() ? cause : place + ": " + cause;
}

Error syntax_error(std::string_view format, std::string_view cause, int line) {
  return {"invalid " + std::string(format) + ": " + std::string(cause), {{}, line}, true};
}

tl::unexpected<Error> fail(std::string cause, Source source) {
  return fail(Error{std::move(cause), std::move(source)});
}

tl::unexpected<Error> fail(Error error) { return tl::unexpected<Error>(std::move(error)); }

}  // namespace berth::base
