#include "client/server_json.h"

#include <algorithm>

#include "base/text.h"
#include "input/json/json.h"
#include "input/json/json_tokens.h"

namespace berth::client {
namespace {

constexpr int kDeepestRead = 64;

// With a question mark for each byte beyond ASCII, and for each escape that may be half of a surrogate pair.
std::string plain_string(std::string_view token) {
  std::string plain;
  while (!token.empty()) {
    const bool odd = token.starts_with("\\ud") || token.starts_with("\\uD") || (token.front() & '\x80') != 0;
    const std::string_view piece = token.substr(0, token.front() == '\\' ? 2 : 1);
    plain += odd ? "?" : piece;
    token.remove_prefix(piece.size());
  }
  return plain;
}

std::string tamed(std::string_view text) {
  std::string result;
  int depth = 0;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    const bool is_number = first == '-' || (first >= '0' && first <= '9');
    end = at + 1;
    if (first == '"') end = end_of_json_string(text, end);
    if (is_number) end = text.find_first_not_of("0123456789+-.eE", end);
    const std::string_view token = text.substr(at, end - at);
    if (first == '}' || first == ']') --depth;
    if (depth <= kDeepestRead) result += is_number && !parse_integer(token) ? "null" : plain_string(token);
    if (first == '{' || first == '[') ++depth;
  }
  return result;
}

}  // namespace

Result<Value> parse_server_json(std::string_view text) {
  thread_local JsonParser parser;
  auto tree = parser.parse(text);
  return tree ? tree : parser.parse(tamed(text));
}

}  // namespace berth::client
