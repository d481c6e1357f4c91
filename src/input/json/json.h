// Parses one JSON text at a time, and reuses its memory for the next. For one thread.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/document.h"
#include "base/error.h"
#include "input/duplicate_keys.h"

namespace berth::input {

class JsonParser {
 public:
  explicit JsonParser(DuplicateKeys duplicates = DuplicateKeys::KeepLast);
  JsonParser(JsonParser&&) noexcept;
  JsonParser& operator=(JsonParser&&) noexcept;
  ~JsonParser();

  // The tree is valid until the next call, does not borrow from text, and has no lines. An error has a line,
  // counted from first_line, but no file, and never quotes the text.
  Result<Value> parse(std::string_view text, int first_line = 1);
  // The same with every value's line, at several times the cost.
  Result<Value> parse_with_lines(std::string_view text, int first_line = 1);
  // For a tree that must outlast the next call: it borrows nothing. False unless text is valid.
  bool parse_into(const std::string& text, Document& tree);

  // parse_into() copies text unless it has this much capacity to spare.
  static constexpr size_t kPadding = 64;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace berth::input
