#include "input/json/json.h"

#include <simdjson.h>

#include <array>
#include <charconv>

#include "input/json/json_tokens.h"
#include "input/limits.h"
#include "input/read_ahead.h"
#include "input/yaml/scalars.h"

namespace berth::input {
namespace {

using JsonType = simdjson::dom::element_type;

template <class Integer>
std::string_view store_integer(Integer number, Document& document) {
  std::array<char, 24> digits{};
  return document.store({digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr});
}

// Strings stay in the parser's own buffer.
void append(simdjson::dom::element element, std::string_view key, Document& document) {
  switch (element.type()) {
    case JsonType::OBJECT: {
      const simdjson::dom::object members = element.get_object().value_unsafe();
      document.open(Value::Kind::Map, key, 0);
      for (const auto [name, member] : members) append(member, name, document);
      document.close();
      break;
    }
    case JsonType::ARRAY: {
      const simdjson::dom::array items = element.get_array().value_unsafe();
      document.open(Value::Kind::List, key, 0);
      for (const simdjson::dom::element item : items) append(item, {}, document);
      document.close();
      break;
    }
    case JsonType::STRING:
      document.add(Value::Kind::String, key, element.get_string().value_unsafe(), 0);
      break;
    case JsonType::INT64:
      document.add(Value::Kind::Number, key, store_integer(element.get_int64().value_unsafe(), document), 0);
      break;
    case JsonType::UINT64:
      document.add(Value::Kind::Number, key, store_integer(element.get_uint64().value_unsafe(), document), 0);
      break;
    case JsonType::DOUBLE:
      document.add(Value::Kind::Number, key, document.store(json_number(element.get_double().value_unsafe())),
                   0);
      break;
    case JsonType::BOOL:
      document.add(Value::Kind::Bool, key, element.get_bool().value_unsafe() ? "true" : "false", 0);
      break;
    case JsonType::NULL_VALUE:
      document.add(Value::Kind::Null, key, {}, 0);
      break;
  }
}

// The parser keeps its strings in the order of the text.
const char* end_of_strings(Document& document) {
  for (auto slot = document.slots().rbegin(); slot != document.slots().rend(); ++slot) {
    if (slot->kind == Value::Kind::String) return slot->text.end();
    if (slot->key.data() != nullptr) return slot->key.end();
  }
  return nullptr;
}

std::string_view fault_of_scalar(std::string_view text) {
  if (text.starts_with('"'))
    return "a string has a bad escape, a control character or bytes that are not UTF-8";
  if (text.find_first_of("-0123456789") == 0) return "a number is malformed or out of range";
  return "expected a value; text needs double quotes";
}

}  // namespace

struct JsonParser::State {
  simdjson::simdjson_result<simdjson::dom::element> parse_padded(std::string_view text) {
    padded.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    padded.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
    return parser.parse(padded.data(), text.size(), false);
  }

  Result<> build(std::string_view text, int first_line) {
    document.clear();
    simdjson::dom::element root;
    if (const auto code = parse_padded(text).get(root); code != simdjson::SUCCESS) {
      return fail(diagnose(text, first_line, code));
    }
    append(root, {}, document);
    return {};
  }

  Value finish() {
    if (duplicates == DuplicateKeys::KeepLast) keep_last_of_duplicate_keys(document);
    return document.root();
  }

  Error diagnose(std::string_view text, int first_line, simdjson::error_code code) {
    const JsonTokens tokens = scan_json(text, first_line);
    for (const auto& [scalar, line] : tokens.scalars) {
      if (parse_padded(scalar).error() == simdjson::SUCCESS) continue;
      if (tokens.fault && scalar.end() == text.end()) break;  // cut short in the middle of a word
      return syntax_error("JSON", fault_of_scalar(scalar), line);
    }
    return tokens.fault.value_or(syntax_error("JSON", simdjson::error_message(code), first_line));
  }

  DuplicateKeys duplicates = DuplicateKeys::KeepLast;
  simdjson::dom::parser parser;
  std::string padded;
  Document document;
};

JsonParser::JsonParser(DuplicateKeys duplicates) : state_(std::make_unique<State>()) {
  state_->duplicates = duplicates;
  // If this fails for lack of memory, so does the first parse.
  [[maybe_unused]] const auto code = state_->parser.allocate(simdjson::SIMDJSON_PADDING, kMaxNesting + 1);
}

JsonParser::JsonParser(JsonParser&&) noexcept = default;
JsonParser& JsonParser::operator=(JsonParser&&) noexcept = default;
JsonParser::~JsonParser() = default;

Result<Value> JsonParser::parse(std::string_view text, int first_line) {
  if (auto built = state_->build(text, first_line); !built) return fail(built.error());
  return state_->finish();
}

bool JsonParser::parse_into(const std::string& text, Document& tree) {
  static_assert(kPadding >= simdjson::SIMDJSON_PADDING);
  simdjson::dom::element root;
  if (state_->parser.parse(text).get(root) != simdjson::SUCCESS) return false;
  tree.clear();
  append(root, {}, tree);
  if (const char* end = end_of_strings(tree))
    take_over_text(tree, {reinterpret_cast<const char*>(state_->parser.doc.string_buf.get()), end});
  if (state_->duplicates == DuplicateKeys::KeepLast) keep_last_of_duplicate_keys(tree);
  return true;
}

Result<Value> JsonParser::parse_with_lines(std::string_view text, int first_line) {
  if (auto built = state_->build(text, first_line); !built) return fail(built.error());
  const JsonTokens tokens = scan_json(text, first_line);
  if (tokens.fault) return fail(*tokens.fault);
  std::vector<Value::Slot>& slots = state_->document.slots();
  for (size_t i = 0; i < slots.size(); ++i) slots[i].line = tokens.value_lines[i];
  return state_->finish();
}

}  // namespace berth::input
