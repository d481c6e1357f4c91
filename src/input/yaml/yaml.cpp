#include "input/yaml/yaml.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/base64.h"
#include "input/limits.h"
#include "input/missing_separator.h"
#include "input/read_ahead.h"
#include "input/remedies.h"
#include "input/yaml/scalars.h"
#include "input/yaml/yaml_anchors.h"
#include "input/yaml/yaml_block.h"
#include "input/yaml/yaml_events.h"

namespace berth::input {
namespace {

using EventType = YamlEvent::Type;

// Nothing for bytes that are not text: no field that berth reads takes them.
std::optional<Scalar> binary_text(std::string_view base64) {
  std::optional<std::string> bytes = decode_base64(base64);
  if (!bytes || !simdjson::validate_utf8(*bytes)) return std::nullopt;
  return Scalar{Value::Kind::String, std::move(*bytes)};
}

// Nothing for a string that means what it says.
Result<std::optional<Scalar>> resolve(const YamlEvent& scalar) {
  constexpr std::string_view kStandard = "tag:yaml.org,2002:";
  if (scalar.tag.empty()) return scalar.plain ? resolve_plain_scalar(scalar.text) : std::nullopt;
  const std::string_view type = scalar.tag.starts_with(kStandard) ? scalar.tag.substr(kStandard.size()) : "";
  if (type == "binary") return binary_text(scalar.text);
  if (type != "int" && type != "float" && type != "bool" && type != "null") return std::nullopt;
  if (std::optional<Scalar> typed = resolve_plain_scalar(scalar.text)) return typed;
  return fail(syntax_error("YAML", "the value is not what its tag says; remove the tag"));
}

// For the refusal of the last object, which may lack what it is refused for.
Result<> suspecting_cut(Result<> taken, bool may_be_cut) {
  if (taken || !may_be_cut) return taken;
  std::string& cause = taken.error().cause;
  const auto says = [&cause](const char* words) { return cause.find(words) != std::string::npos; };
  if (!says("; ") && std::ranges::any_of(std::array{" has no ", " needs ", " required"}, says))
    cause += "; is the file cut short?";
  return taken;
}

// Where a value goes.
struct Place {
  Document* document;
  std::string_view key;  // stored in the document
  int line;
  int depth;
};

// libyaml takes what the scanner declines: more at a time while it declines all, since each change-over has
// its cost.
class ScannerTurns {
 public:
  // Asked once for each item or document.
  bool is_due() { return std::exchange(left_, std::max(left_ - 1, 0)) == 0; }
  void note_scanned(size_t bytes) { left_ = turn_ = bytes > 0 ? 1 : std::min(2 * turn_, kMostAtATime); }

 private:
  static constexpr int kMostAtATime = 64;

  int turn_ = 1;
  int left_ = 0;
};

// Each step starts on its value's first event and ends on its last.
class Reader {
 public:
  Reader(TextStream& text, int first_line, const ReadOptions& options, DocumentSink& sink)
      : text_(text), events_(text, first_line, options.ends_last_line), options_(options), sink_(sink) {}

  Result<> read() {
    Document document;
    for (size_t empty = 0;;) {
      if (auto next = events_.advance(); !next || event().type == EventType::End) return next;
      if (event().type == EventType::Document) {
        if (auto scanned = ordinary_documents(); !scanned) return scanned;
        continue;
      }
      anchors_.start_document();
      root_column_ = event().column;
      head_start_ = 1;
      if (auto read = object(document, 0); !read) return read;
      if (document.root().is_null()) {
        if (++empty <= kMaxEmptyDocuments) continue;
        return refuse(fmt::format("the file has more than {} empty documents", kMaxEmptyDocuments));
      }
      if (auto taken = sink_.document(document.root(), document.root().line()); !taken)
        return suspecting_cut(taken, events_.ends_in_mid_line());
    }
  }

 private:
  const YamlEvent& event() const { return events_.current(); }
  tl::unexpected<Error> refuse(Error error) const {
    error.source = {{}, event().line};
    return fail(std::move(error));
  }
  tl::unexpected<Error> refuse(std::string cause) const { return fail(std::move(cause), {{}, event().line}); }

  Result<> object(Document& document, int depth) {
    document.clear();
    events_.start_object();
    anchors_.start_object();
    if (auto read = value({&document, {}, event().line, depth}); !read) return read;
    if (options_.duplicates == DuplicateKeys::KeepAll) return {};
    if (depth == 0 && !std::exchange(root_merges_, false)) {
      if (auto single = check_single_object(document.root()); !single) return single;
    }
    keep_last_of_duplicate_keys(document);
    return {};
  }

  Result<> value(const Place& place) {
    if (event().type == EventType::Alias) return alias(place);
    const std::string anchor(event().anchor);
    const size_t start = place.document->slots().size();
    if (start >= kMaxObjectValues) return refuse(too_many_values());
    Result<> read = event().type == EventType::Scalar ? scalar(place) : collection(place);
    if (!read || anchor.empty()) return read;
    read = anchors_.define(anchor, Value(&place.document->slots()[start]), events_.bytes_read());
    return read ? read : refuse(read.error());
  }

  Result<> alias(const Place& place) {
    const Result<Value> anchored = anchors_.expand(event().anchor, place.depth, events_.bytes_read());
    if (!anchored) return refuse(anchored.error());
    const size_t start = place.document->slots().size();
    place.document->copy(*anchored, place.key);
    place.document->slots()[start].line = place.line;
    return {};
  }

  Result<> scalar(const Place& place) {
    if (event().plain && event().tag.empty() && is_non_finite_scalar(event().text)) {
      return refuse("Kubernetes has no .inf or .nan; quote it if it is text");
    }
    const Result<std::optional<Scalar>> resolved = resolve(event());
    if (!resolved) return refuse(resolved.error());
    const std::optional<Scalar>& typed = *resolved;
    const std::string_view text = place.document->store(typed ? typed->text : event().text);
    place.document->add(typed ? typed->kind : Value::Kind::String, place.key, text, place.line);
    return {};
  }

  Result<> collection(const Place& place) {
    if (place.depth >= kMaxNesting) {
      return refuse(syntax_error("YAML", fmt::format("it is nested more than {} deep", kMaxNesting)));
    }
    const bool is_map = event().type == EventType::Map;
    Document& document = *place.document;
    document.open(is_map ? Value::Kind::Map : Value::Kind::List, place.key, place.line);
    while (true) {
      if (auto next = events_.advance(); !next) return next;
      if (event().type == EventType::Close) break;
      const Place inside{&document, {}, event().line, place.depth + 1};
      if (auto read = is_map ? member(inside) : value(inside); !read) return read;
    }
    document.close();
    return {};
  }

  Result<> member(Place place) {
    const bool merges =
        event().text == "<<" && (event().tag.empty() ? event().plain : event().tag.ends_with(":merge"));
    const Result<std::string_view> name = key(place);
    if (!name) return fail(name.error());
    place.key = *name;
    if (auto next = events_.advance(); !next) return next;
    root_merges_ = root_merges_ || (merges && place.depth == 1);
    if (merges) return merge(place);
    const bool streams = options_.stream_items && place.depth == 1 && !in_merge_ && place.key == "items" &&
                         event().type == EventType::List && event().anchor.empty();
    return streams ? items(place) : value(place);
  }

  // Read as a value, so that it may be an alias or have an anchor, then taken out again.
  Result<std::string_view> key(const Place& place) {
    if (event().type == EventType::Map || event().type == EventType::List) {
      return refuse(
          syntax_error("YAML", "a key is not text; is this a template that has not been rendered?"));
    }
    if (event().plain && starts_invisibly(event().text))
      return refuse(fmt::format("a key starts with an invisible character{}", remedy_for_line(event().text)));
    std::vector<Value::Slot>& slots = place.document->slots();
    const size_t start = slots.size();
    if (auto read = value(place); !read) return fail(read.error());
    const Value::Slot slot = slots[start];
    if (slot.kind == Value::Kind::Null || slot.kind == Value::Kind::Map || slot.kind == Value::Kind::List) {
      return refuse(syntax_error("YAML", "a key is not text; put it in quotes"));
    }
    slots.pop_back();
    return slot.text;
  }

  // The members go where the << stands, and the last of a key wins. Of several maps, the first wins.
  Result<> merge(const Place& place) {
    Document merged;
    const bool is_nested = std::exchange(in_merge_, true);
    if (auto read = value({&merged, {}, place.line, place.depth}); !read) return read;
    in_merge_ = is_nested;
    // Each merge around this one copies it again.
    if (auto counted = is_nested ? anchors_.count_copy(merged.root(), events_.bytes_read()) : Result<>();
        !counted)
      return refuse(counted.error());
    std::vector<Value> maps;
    if (merged.root().is_list()) {
      for (const Value item : merged.root()) maps.push_back(item);
    } else {
      maps.push_back(merged.root());
    }
    for (; !maps.empty(); maps.pop_back()) {
      if (!maps.back().is_map())
        return fail(syntax_error("YAML", "<< takes a map or a list of maps", place.line));
      for (const Value entry : maps.back()) place.document->copy(entry, entry.key());
    }
    return {};
  }

  Result<> items(const Place& place) {
    place.document->add(Value::Kind::List, place.key, {}, place.line);
    sink_.start_items(take_head(*place.document).root());
    Document item;
    for (ScannerTurns turns;;) {
      if (auto next = events_.advance(); !next || event().type == EventType::Close) return next;
      if (const std::optional<int> column =
              turns.is_due() && root_column_ == 0 ? events_.give_back_item() : std::nullopt) {
        const Result<size_t> bytes = ordinary_items(*column);
        if (!bytes) return fail(bytes.error());
        turns.note_scanned(*bytes);
        continue;
      }
      if (auto read = object(item, place.depth + 1); !read) return read;
      if (auto taken = sink_.item(item.root(), item.root().line()); !taken)
        return suspecting_cut(taken, events_.is_at_end() && place.document->root()["kind"].is_null());
    }
  }

  // The root's members since the last items: Lists that were appended to one file are one map.
  Document take_head(Document& document) {
    std::vector<Value::Slot>& slots = document.slots();
    // The root is still open: it is given the extent that it has so far.
    slots.front().extent = static_cast<uint32_t>(slots.size());
    Document head;
    head.open(Value::Kind::Map, {}, slots.front().line);
    for (; head_start_ < slots.size(); head_start_ += slots[head_start_].extent)
      head.copy(Value(&slots[head_start_]), slots[head_start_].key);
    head.close();
    return head;
  }

  // Gives the bytes that they took, and ends on an event like the last one's last.
  Result<size_t> ordinary_items(int column) {
    const auto scan = [column](std::string_view text, int line, Document& tree) {
      return scan_block_item(text, column, line, tree);
    };
    ScannedItem all;
    return scan_ahead(scan, &DocumentSink::item, all)
        .and_then([&] { return events_.resume_items(column, event().line + all.lines, all.bytes); })
        .map([&] { return all.bytes; });
  }

  // Ends before the start of a document.
  Result<> ordinary_documents() {
    if (!options_.stream_items || !document_turns_.is_due() || !events_.give_back_document()) return {};
    const auto scan = [](std::string_view text, int line, Document& tree) {
      const ScannedItem scanned = scan_block_document(text, line, tree);
      const bool is_one_object =
          scanned.bytes > 0 && tree.root()["items"].key().empty() && check_single_object(tree.root());
      return is_one_object ? scanned : ScannedItem();
    };
    ScannedItem all;
    return scan_ahead(scan, &DocumentSink::document, all).map([&] {
      events_.resume_documents(event().line + all.lines, all.bytes);
      document_turns_.note_scanned(all.bytes);
    });
  }

  using Scan = FunctionRef<ScannedItem(std::string_view, int, Document&)>;

  // From the event's line on, which has been given back, for as long as the scanner takes them.
  Result<> scan_ahead(Scan scan, Result<> (DocumentSink::*take)(Value, int), ScannedItem& all) {
    const auto parse = [&](ParsedItem& item) {
      const ScannedItem scanned = scan_whole(scan, event().line + all.lines, item.tree);
      if (scanned.bytes == 0) return false;
      take_over_text(item.tree, text_.window().substr(0, scanned.bytes));
      if (options_.duplicates == DuplicateKeys::KeepLast) keep_last_of_duplicate_keys(item.tree);
      text_.consume(scanned.bytes);
      item.line = item.tree.root().line();
      all.lines += scanned.lines;
      all.bytes += item.bytes = scanned.bytes;
      return true;
    };
    return read_ahead(parse,
                      [&](const ParsedItem& item) { return (sink_.*take)(item.tree.root(), item.line); });
  }

  ScannedItem scan_whole(Scan scan, int line, Document& tree) {
    while (true) {
      const std::string_view window = text_.window().substr(0, kLargestOrdinaryItem);
      const ScannedItem scanned = scan(window, line, tree);
      if (scanned.bytes > 0 || window.size() == kLargestOrdinaryItem || !text_.extend().value_or(false))
        return scanned;
    }
  }

  TextStream& text_;
  YamlEvents events_;
  YamlAnchors anchors_;
  const ReadOptions& options_;
  DocumentSink& sink_;
  ScannerTurns document_turns_;
  int root_column_ = 0;
  size_t head_start_ = 1;  // a slot of the root's
  bool in_merge_ = false;
  bool root_merges_ = false;  // and so may repeat its keys
};

}  // namespace

Result<> read_yaml(TextStream& text, int first_line, const ReadOptions& options, DocumentSink& sink) {
  return Reader(text, first_line, options, sink).read();
}

}  // namespace berth::input
