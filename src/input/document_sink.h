// Where the YAML and JSON readers deliver what they read. A Value is valid only during the call.
#pragma once

#include "base/document.h"
#include "base/error.h"
#include "input/duplicate_keys.h"

namespace berth::input {

struct ReadOptions {
  // Hands over the list under a document's key "items" one by one, and leaves it empty in the document.
  bool stream_items = false;
  // The same for a JSON document that is itself a list of maps. Its head is null.
  bool stream_arrays = false;
  // Without this, JSON has no lines until the sink refuses a value; it then gets that value again, with
  // lines.
  bool all_lines = true;
  DuplicateKeys duplicates = DuplicateKeys::KeepLast;
  // kubectl reads a manifest by lines, and gives the last its line break. A block scalar there keeps it.
  bool ends_last_line = false;
};

// An error from the sink ends the reading. line is where the value starts.
class DocumentSink {
 public:
  virtual ~DocumentSink() = default;

  // Empty documents are left out.
  virtual Result<> document(Value root, int line) = 0;
  // Before the first item: the members that came before "items".
  virtual void start_items(Value /*head*/) {}
  virtual Result<> item(Value /*item*/, int /*line*/) { return {}; }
};

}  // namespace berth::input
