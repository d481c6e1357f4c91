// libyaml's events over a TextStream, with its errors as berth's. For one thread.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "input/bytes/text_stream.h"

namespace berth::input {

struct YamlEvent {
  enum class Type : uint8_t { Document, Scalar, Alias, List, Map, Close, End };

  Type type = Type::End;
  std::string_view text;    // a scalar's content
  std::string_view anchor;  // the one that it defines, or that an alias refers to
  std::string_view tag;
  bool plain = false;  // a scalar with no quotes, | or >
  int line = 0;
  int column = -1;  // of the keys of a map in block style
};

class YamlEvents {
 public:
  YamlEvents(TextStream& text, int first_line, bool ends_last_line);
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents();

  // Moves to the next event, which ends the life of the last one's text.
  Result<> advance();
  const YamlEvent& current() const { return current_; }

  size_t bytes_read() const;
  // Whether it is the end of the text that closed the current map or list.
  bool is_at_end() const;
  bool ends_in_mid_line() const;
  // Starts a new count towards kMaxObjectBytes.
  void start_object();

  // For a reader that can take a List's items quicker. The event must be the start of an item under the key
  // "items" of a map at column 0. If it is a map that starts on the line of its dash, the text from that line
  // on is put back into the stream, and the dash's column is returned.
  std::optional<int> give_back_item();
  // Goes on inside those items, where the stream now is. That is on line, so many bytes further.
  Result<> resume_items(int column, int line, size_t bytes);
  // The same two for whole documents. The event must be the start of one, and its line must be `---`.
  bool give_back_document();
  void resume_documents(int line, size_t bytes);

 private:
  // Puts back the text from the event's line on, if that line starts so.
  bool give_back(std::string_view start);

  struct State;
  std::unique_ptr<State> state_;
  YamlEvent current_;
};

}  // namespace berth::input
