#include "config/yaml_writer.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"
#include "input/yaml/scalars.h"

namespace berth::config {
namespace {

// JSON's escapes are YAML's too, but for the pairs of surrogates that it needs past U+FFFF.
std::string double_quoted(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const std::string_view character = text.substr(0, std::max<size_t>(utf8_size(text), 1));
    const std::string json = JsonWriter().value(character).take();
    out += character.size() == 4 ? printable(character) : json.substr(1, json.size() - 2);
    text.remove_prefix(character.size());
  }
  return out + '"';
}

std::string string_text(std::string_view text) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_safe = [&](char c) { return is_letter(c) || (c >= '-' && c <= '9') || c == '_'; };
  const bool plain = !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_safe) &&
                     !resolve_plain_scalar(text);
  return plain ? std::string(text) : double_quoted(text);
}

std::string one_line(Value value) {
  return value.kind() == Value::Kind::String ? string_text(value.text()) : JsonWriter().value(value).take();
}

bool has_children(Value value) { return value.begin() != value.end(); }

// lead starts the first line: the indentation, or a list's dash.
void write_block(Value block, std::string lead, std::string& out) {
  const std::string indent(lead.size(), ' ');
  for (const Value child : block) {
    if (block.is_list() && has_children(child)) {
      write_block(child, lead + "- ", out);
    } else if (block.is_list()) {
      out += lead + "- " + one_line(child) + "\n";
    } else if (has_children(child)) {
      out += lead + string_text(child.key()) + ":\n";
      write_block(child, child.is_list() ? indent : indent + "  ", out);
    } else {
      out += lead + string_text(child.key()) + ": " + one_line(child) + "\n";
    }
    lead = indent;
  }
}

}  // namespace

std::string write_yaml(Value map) {
  std::string out;
  write_block(map, "", out);
  return out;
}

}  // namespace berth::config
