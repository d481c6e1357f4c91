#include "input/json/json_items.h"

#include "input/json/json_brackets.h"

namespace berth::input {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

size_t after_space(std::string_view text, size_t at) {
  while (at < text.size() && (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t'))
    ++at;
  return at;
}

// Where the object ends, if it is valid. In indented text that is a guess, which parsing then proves: the
// first brace that stands further left than the object's members.
size_t likely_end(std::string_view text) {
  constexpr size_t kWidestIndent = 64;
  const size_t indent = text.starts_with("{\n ") ? after_space(text, 2) - 2 : 0;
  if (indent == 0 || indent > kWidestIndent) {
    JsonBrackets brackets;
    return brackets.scan(text, JsonBrackets::Stop::AtEnd) ? brackets.offset() : kNowhere;
  }
  for (size_t at = text.find('}'); at != kNowhere; at = text.find('}', at + 1)) {
    if (text.substr(at - indent, indent).find('\n') != kNowhere) return at + 1;
  }
  return kNowhere;
}

}  // namespace

bool parse_json_item(TextStream& text, JsonParser& parser, ParsedItem& item) {
  while (true) {
    const std::string_view window = text.window().substr(0, kLargestOrdinaryItem);
    const size_t end = std::min(likely_end(window), window.size());
    const size_t comma = after_space(window, end);
    item.bytes = after_space(window, comma + 1);
    if (item.bytes < window.size()) {
      if (window[comma] != ',' || window[item.bytes] != '{') return false;
      item.json.reserve(end + JsonParser::kPadding);
      return parser.parse_into(item.json.assign(window, 0, end), item.tree);
    }
    if (window.size() == kLargestOrdinaryItem || !text.extend().value_or(false)) return false;
  }
}

}  // namespace berth::input
