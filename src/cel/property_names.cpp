#include "cel/property_names.h"

#include <algorithm>
#include <array>

namespace berth::cel {

bool is_reserved_word(std::string_view name) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"as",       "break",   "const",  "continue", "else", "false", "for",
       "function", "if",      "import", "in",       "let",  "loop",  "namespace",
       "null",     "package", "return", "true",     "var",  "void",  "while"});
  return std::ranges::binary_search(kWords, name);
}

std::string escaped_property_name(std::string_view name) {
  if (is_reserved_word(name)) return "__" + std::string(name) + "__";
  std::string escaped;
  for (size_t i = 0; i < name.size(); ++i) {
    if (name.substr(i, 2) == "__") {
      escaped += "__underscores__";
      ++i;
    } else if (const char c = name[i]; c == '.' || c == '-' || c == '/') {
      escaped += c == '.' ? "__dot__" : c == '-' ? "__dash__" : "__slash__";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace berth::cel
