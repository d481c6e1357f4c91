// A file or text, piece by piece, as UTF-8 with '\n' for every line break. Undoes UTF-16 and drops
// byte order marks; malformed bytes become U+FFFD, as they do for kubectl. For one thread at a time.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "input/bytes/bytes.h"

namespace berth::input {

class TextStream {
 public:
  // "-" is standard input. The file may be compressed.
  static Result<TextStream> open(const std::string& path);
  // text must outlive the stream. name stands for the file in errors.
  TextStream(std::string_view text, std::string name);
  // The reader's bytes must not be compressed.
  TextStream(ByteReader reader, std::string name);
  TextStream(TextStream&&) noexcept;
  TextStream& operator=(TextStream&&) noexcept;
  ~TextStream();

  const std::string& name() const;

  // What has been read and not yet consumed. Valid until extend().
  std::string_view window() const;
  // Adds to the end of the window. False at the end of the input. After an error, it gives that error again.
  Result<bool> extend();
  void consume(size_t bytes);
  // Puts text in front of the window.
  void unread(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The line breaks in text.
int count_lines(std::string_view text);

}  // namespace berth::input
