// The input is JSON. Split into documents and items, with guessed ends and the second thread, it must give
// the trees that simdjson gives for all of it at once.
#include "fuzz/fuzz.h"
#include "fuzz/reading.h"
#include "input/json/json.h"
#include "input/json/json_stream.h"

namespace berth {
namespace {

bool is_object_or_list(Value root) {
  for (const Value member : root) {
    if (member.key() != "items" || !member.is_list()) continue;
    for (const Value item : member) {
      if (!item.is_map()) return false;
    }
  }
  return root.is_map() && root.begin() != root.end();
}

// A List's earlier items have then been read as JSON, which YAML does not take in every case.
bool is_left_to_yaml(std::string_view text) {
  struct : DocumentSink {
    Result<> document(Value /*root*/, int /*line*/) override { return {}; }
  } sink;
  TextStream stream(text, "input");
  return read_json(stream, {.stream_items = true}, sink).value_or(std::nullopt).has_value();
}

}  // namespace

void fuzz(std::string_view input) {
  if (!input.starts_with('{')) return;
  require_objects_or_an_error(input);
  static JsonParser library(DuplicateKeys::KeepAll);
  const std::string text = filler_before(input, ' ').append(input);
  const Result<Value> tree = library.parse_with_lines(text);
  require(tree || tree.error().source.line > 0, "an error names the line");
  if (!tree && is_left_to_yaml(text)) return;
  for (const bool with_lines : {false, true}) {
    // Only a stream takes a lone CR for a line break.
    if (with_lines && input.find('\r') != input.npos) continue;
    const Reading quick = Reading::item_by_item(text, with_lines);
    if (quick.error) {
      require(!tree || !is_object_or_list(*tree), "the splitter takes what simdjson takes");
      continue;
    }
    // Several documents are not one JSON text.
    const Reading whole = tree ? Reading::of_tree(*tree, with_lines) : Reading::whole(text, with_lines);
    require_same(whole.error.value_or(Error()).text(), Error().text(), "streaming hides no fault");
    if (!whole.repeats_items)
      require_same(quick.transcript, whole.transcript, "the splitter reads as simdjson");
  }
}

}  // namespace berth
