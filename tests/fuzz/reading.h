// What the YAML and JSON readers make of a text, in a form that is the same whether or not items stream.
#pragma once

#include <optional>
#include <string>

#include "input/document_sink.h"
#include "support/rooms.h"

namespace berth {

class Reading : public DocumentSink {
 public:
  // The items are streamed, by the quick paths where those take them.
  static Reading item_by_item(std::string_view text, bool with_lines);
  // Each document is left to the library.
  static Reading whole(std::string_view text, bool with_lines);
  static Reading of_tree(Value root, bool with_lines);

  Result<> document(Value root, int line) override;
  Result<> item(Value tree, int line) override;

  // Each item and each other member, as JSON, with the lines of its values.
  std::string transcript;
  std::optional<Error> error;
  // Streaming cannot take back the items of a key that comes again.
  bool repeats_items = false;

 private:
  explicit Reading(bool with_lines) : with_lines_(with_lines) {}
  void read(std::string_view text, const ReadOptions& options);
  void note(Value value, bool with_lines);

  bool with_lines_;
};

// For a few inputs, so much filler that one piece of the stream ends inside the input. For most, nothing.
std::string filler_before(std::string_view input, char filler);

// Decodes the objects of text, and requires that any error names the file.
void require_objects_or_an_error(std::string_view text);

}  // namespace berth
