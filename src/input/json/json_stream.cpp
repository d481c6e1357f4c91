#include "input/json/json_stream.h"

#include <fmt/core.h>
#include <utility>

#include "base/text.h"
#include "input/json/json.h"
#include "input/json/json_brackets.h"
#include "input/json/json_items.h"
#include "input/json/json_tokens.h"
#include "input/limits.h"

namespace berth::input {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kSpace = " \t\r\n";

// Whether text that ends in a '[' opens the value of the key "items".
bool opens_items(std::string_view text) {
  for (const std::string_view expected : {"[", ":", "\"items\""}) {
    text = trim(text);
    if (!text.ends_with(expected)) return false;
    text.remove_suffix(expected.size());
  }
  return trim(text).ends_with(',') || trim(text).ends_with('{');
}

class Splitter {
 public:
  Splitter(TextStream& text, const ReadOptions& options, DocumentSink& sink)
      : text_(text),
        options_(options),
        sink_(sink),
        parser_(options.duplicates),
        item_parser_(options.duplicates) {}

  Result<std::optional<NotJson>> read() {
    while (true) {
      // YAML needs the indentation of its first line, so space is consumed only in front of JSON.
      const Result<size_t> start = find_content(0);
      if (!start) return fail(start.error());
      if (*start == kNone) return std::nullopt;
      if (has_documents_ && skip_null(*start)) continue;
      const bool is_array = options_.stream_arrays && text_.window()[*start] == '[';
      if (text_.window()[*start] != '{' && !is_array) return NotJson{line_};
      const Result<size_t> key = find_content(*start + 1);
      if (!key) return fail(key.error());
      const std::string_view starts = is_array ? "{]" : "\"";
      if (*key != kNone && starts.find(text_.window()[*key]) == kNone) return NotJson{line_};
      consume(*start);
      has_documents_ = true;
      if (auto read = is_array ? array() : document(); !read || *read) return read;
    }
  }

 private:
  // jq prints one for a path that leads nowhere, and kubectl passes over it.
  bool skip_null(size_t start) {
    constexpr std::string_view kNull = "null\n";
    while (text_.window().size() < start + kNull.size() && text_.extend().value_or(false)) continue;
    if (!text_.window().substr(start).starts_with(kNull)) return false;
    consume(start + kNull.size());
    return true;
  }

  Result<std::optional<NotJson>> document() {
    JsonBrackets brackets;
    Result<bool> found = true;
    const int first_line = line_;
    do {
      found = scan(brackets,
                   options_.stream_items ? JsonBrackets::Stop::AtListInRoot : JsonBrackets::Stop::AtEnd);
      if (!found) return fail(found.error());
      const std::string_view seen = text_.window().substr(0, brackets.offset());
      if (*found && !brackets.closed() && opens_items(seen)) return list(brackets);
    } while (*found && !brackets.closed());
    const std::string_view json = text_.window().substr(0, brackets.offset());
    // simdjson sets aside 14 times the text, which for the largest objects is more than a small machine
    // allows.
    if (options_.stream_items && json.size() > kMaxObjectBytes / 2) return NotJson{first_line};
    const Result<Value> root = parse(json, first_line);
    if (!root) return NotJson{first_line, root.error()};
    if (auto taken = deliver(&DocumentSink::document, *root, json, first_line); !taken)
      return fail(taken.error());
    consume(json.size());
    return std::nullopt;
  }

  // The document is parsed without its items: once as far as them, and again when it has ended.
  Result<std::optional<NotJson>> list(JsonBrackets brackets) {
    const int first_line = line_;
    const std::string opening(text_.window().substr(0, brackets.offset()));
    const Result<Value> head = parse_with_lines(opening + "]}", first_line);
    if (!head) return NotJson{first_line, head.error()};
    consume(opening.size());
    const int items_line = line_;
    sink_.start_items(*head);
    if (auto read = items(R"("items")"); !read) return leave_to_yaml(opening, read.error());
    brackets.rewind();
    if (auto found = scan(brackets, JsonBrackets::Stop::AtEnd); !found) return fail(found.error());
    const Result<Value> root =
        parse_with_lines(opening + std::string(text_.window().substr(0, brackets.offset())), first_line);
    if (!root)
      return leave_to_yaml(
          opening,
          {root.error().cause, {{}, root.error().source.line + line_ - items_line}, root.error().of_syntax});
    consume(brackets.offset());
    if (auto taken = sink_.document(*root, first_line); !taken) return fail(taken.error());
    return std::nullopt;
  }

  Result<std::optional<NotJson>> array() {
    Document empty;
    empty.add(Value::Kind::List, {}, {}, line_);
    consume(1);
    sink_.start_items({});
    if (auto read = items("the array"); !read) return leave_to_yaml("[", read.error());
    consume(1);
    if (auto taken = sink_.document(empty.root(), empty.root().line()); !taken) return fail(taken.error());
    return std::nullopt;
  }

  Result<> stop_between_items(std::string_view cause) {
    stopped_between_items_ = true;
    return fail(syntax_error("JSON", cause, line_));
  }

  // The rest of a List may have a trailing comma or a comment. It gets the List's opening back.
  Result<std::optional<NotJson>> leave_to_yaml(std::string_view opening, Error error) {
    const bool may_be_yaml = std::exchange(stopped_between_items_, false)
                                 ? text_.window().starts_with('#') || text_.window().starts_with(']')
                                 : error.of_syntax;
    if (!may_be_yaml) return fail(std::move(error));
    text_.unread(opening);
    return NotJson{line_ - count_lines(opening), std::move(error)};
  }

  // Leaves the closing bracket.
  Result<> items(std::string_view list_name) {
    Result<char> next = peek();
    if (next && *next == ']') return {};
    while (next) {
      if (*next != '{') return stop_between_items(fmt::format("expected an object in {}", list_name));
      if (auto read = ordinary_items().and_then([this] { return item(); }); !read) return read;
      next = peek();
      if (!next) break;
      if (*next == ']') return {};
      if (*next != ',') return stop_between_items("expected ',' or ']'");
      consume(1);
      next = peek();
    }
    return fail(next.error());
  }

  // Leaves at least one item. Finding that an item is not ordinary may take a look at the bytes of the
  // largest, so the turns are rationed by the bytes that have been read.
  Result<> ordinary_items() {
    constexpr size_t kFirstTurns = 16;
    if (options_.all_lines || turns_ > kFirstTurns + consumed_ / kLargestOrdinaryItem) return {};
    ++turns_;
    return read_ahead(
        [this](ParsedItem& item) {
          if (!parse_json_item(text_, item_parser_, item)) return false;
          item.line = line_;
          consume(item.bytes);
          return true;
        },
        [this](const ParsedItem& item) {
          return deliver(&DocumentSink::item, item.tree.root(), item.json, item.line);
        });
  }

  Result<> item() {
    JsonBrackets brackets;
    if (auto found = scan(brackets, JsonBrackets::Stop::AtEnd); !found) return fail(found.error());
    const std::string_view json = text_.window().substr(0, brackets.offset());
    const Result<Value> root = parse(json, line_);
    if (!root) return fail(root.error());
    if (auto taken = deliver(&DocumentSink::item, *root, json, line_); !taken) return taken;
    text_.consume(json.size());
    consumed_ += json.size();
    line_ += brackets.lines();
    return {};
  }

  Result<Value> parse(std::string_view json, int line) {
    if (options_.all_lines || has_too_many_values(json)) return parse_with_lines(json, line);
    return parser_.parse(json, line);
  }

  Result<Value> parse_with_lines(std::string_view json, int line) {
    if (has_too_many_values(json)) return fail(too_many_values(), {{}, line});
    return parser_.parse_with_lines(json, line);
  }

  Result<> deliver(Result<> (DocumentSink::*take)(Value, int), Value root, std::string_view json, int line) {
    Result<> taken = (sink_.*take)(root, line);
    if (taken || options_.all_lines) return taken;
    const Result<Value> located = parser_.parse_with_lines(json, line);
    return located ? (sink_.*take)(*located, line) : taken;
  }

  // False if the input ends first.
  Result<bool> scan(JsonBrackets& brackets, JsonBrackets::Stop stop) {
    while (!brackets.scan(text_.window(), stop)) {
      if (auto more = extend(); !more || !*more) return more;
    }
    return true;
  }

  Result<bool> extend() {
    if (text_.window().size() <= kMaxObjectBytes) return text_.extend();
    return fail(fmt::format("an object is larger than {} MiB", kMaxObjectMebibytes), {{}, line_});
  }

  // The offset of the first byte at or after from that is not space, or kNone at the end of the input.
  Result<size_t> find_content(size_t from) {
    while (true) {
      if (const size_t found = text_.window().find_first_not_of(kSpace, from); found != kNone) return found;
      from = text_.window().size();
      const Result<bool> more = extend();
      if (!more) return fail(more.error());
      if (!*more) return kNone;
    }
  }

  // Consumes space inside a document, and gives the byte after it.
  Result<char> peek() {
    const Result<size_t> start = find_content(0);
    if (!start) return fail(start.error());
    if (*start == kNone) return fail(syntax_error("JSON", "the text ends too soon; is it cut short?", line_));
    consume(*start);
    return text_.window().front();
  }

  void consume(size_t bytes) {
    line_ += count_lines(text_.window().substr(0, bytes));
    text_.consume(bytes);
    consumed_ += bytes;
  }

  TextStream& text_;
  bool stopped_between_items_ = false;
  const ReadOptions& options_;
  DocumentSink& sink_;
  JsonParser parser_;
  JsonParser item_parser_;  // for read_ahead's other thread
  int line_ = 1;            // of the start of the window
  size_t consumed_ = 0;
  size_t turns_ = 0;  // of ordinary_items()
  bool has_documents_ = false;
};

}  // namespace

Result<std::optional<NotJson>> read_json(TextStream& text, const ReadOptions& options, DocumentSink& sink) {
  return Splitter(text, options, sink).read();
}

}  // namespace berth::input
