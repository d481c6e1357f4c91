#include "fuzz/reading.h"

#include "base/hash.h"
#include "base/json_writer.h"
#include "fuzz/fuzz.h"
#include "input/documents.h"
#include "input/json/json.h"
#include "input/objects.h"
#include "input/parse_objects.h"

namespace berth {

Reading Reading::item_by_item(std::string_view text, bool with_lines) {
  Reading reading(with_lines);
  reading.read(text, {.stream_items = true, .all_lines = with_lines});
  return reading;
}

Reading Reading::whole(std::string_view text, bool with_lines) {
  Reading reading(with_lines);
  reading.read(text, {.all_lines = with_lines, .duplicates = DuplicateKeys::KeepAll});
  return reading;
}

Reading Reading::of_tree(Value root, bool with_lines) {
  Reading reading(with_lines);
  reading.document(root, 1);
  return reading;
}

void Reading::read(std::string_view text, const ReadOptions& options) {
  TextStream stream(text, "input");
  if (const Result<> read = stream_documents(stream, options, *this); !read) error = read.error();
}

Result<> Reading::document(Value root, int /*line*/) {
  int keys = 0;
  for (const Value member : root) keys += member.key() == "items" ? 1 : 0;
  repeats_items = repeats_items || keys > 1;
  Document kept;
  kept.copy(root, {});
  keep_last_of_duplicate_keys(kept);
  const Value items = kept.root()["items"];
  if (items.is_list()) {
    for (const Value each : items) note(each, with_lines_);
  }
  if (!root.is_map()) {
    note(kept.root(), with_lines_);
    return {};
  }
  // JSON's splitter does not count the lines that the items took, for the members after them.
  const bool with_lines = with_lines_ && !items.is_list();
  for (const Value member : kept.root()) {
    transcript.append(member.key()).append(": ");
    if (!items.is_list() || member.slot() != items.slot()) note(member, with_lines);
  }
  return {};
}

Result<> Reading::item(Value tree, int /*line*/) {
  note(tree, with_lines_);
  return {};
}

void Reading::note(Value value, bool with_lines) {
  static JsonParser parser;
  const std::string json = JsonWriter().value(value).take();
  require(parser.parse(json).has_value(), "what was read can be written as JSON");
  transcript += json;
  for (const Value::Slot* slot = value.slot(); with_lines && slot < value.slot() + value.slot()->extent;
       ++slot)
    transcript.append(" ").append(std::to_string(slot->line));
  transcript += '\n';
}

std::string filler_before(std::string_view input, char filler) {
  constexpr size_t kPieceBytes = size_t{128} << 10;
  constexpr uint64_t kOneIn = 32;
  const uint64_t hash = hash_text(input);
  if (input.empty() || hash % kOneIn != 0) return {};
  return std::string(kPieceBytes - 1 - hash / kOneIn % std::min(input.size(), kPieceBytes), filler) + '\n';
}

void require_objects_or_an_error(std::string_view text) {
  const Result<> read = parse_objects(text, "input", {}, [](const InputObject& object) {
    require(!object.kind.empty() && object.source.line > 0, "an object has a kind and a line");
    return Result<>();
  });
  require(read || (read.error().source.file.starts_with("input") && !read.error().cause.empty()),
          "an error names the file and the cause");
}

}  // namespace berth
