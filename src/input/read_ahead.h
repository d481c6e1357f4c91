// Parses a List's items on a second thread, while the caller's thread hands them on in order.
// Only ordinary items go this way. At the first that is not, the reader goes on by itself and words any
// error.
#pragma once

#include <string>

#include "base/document.h"
#include "base/error.h"
#include "base/function_ref.h"
#include "input/room.h"

namespace berth::input {

// It borrows nothing. Its memory is used again for later items.
struct ParsedItem {
  Document tree;
  int line = 0;
  size_t bytes = 0;  // of input
  std::string json;  // its text, if the tree has no lines
};

// An ordinary item has at most so many bytes, which bounds the memory of those that wait.
constexpr size_t kLargestOrdinaryItem = size_t{256} << 10;

// Calls parse until it gives false, and take with each item that it filled, until that gives an error. A
// short list is parsed on the caller's thread. The calls of parse never overlap, and are over when this
// returns.
Result<> read_ahead(FunctionRef<bool(ParsedItem&)> parse, FunctionRef<Result<>(const ParsedItem&)> take);

// Has the tree keep its own copy of the text that it borrows from that range.
void take_over_text(Document& tree, std::string_view borrowed);

}  // namespace berth::input
