#include "admission/validation/json_syntax.h"

#include <simdjson.h>

namespace berth::admission {

bool is_json_object(const std::string& text) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  return parser.parse(text).get(root) == simdjson::SUCCESS && (root.is_object() || root.is_null());
}

}  // namespace berth::admission
