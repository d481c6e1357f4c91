#include "base/json_writer.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace berth::base {
namespace {

// Past U+FFFF, JSON needs a pair of surrogates.
std::string json_escape(uint32_t code) {
  if (code <= 0xffff) return fmt::format("\\u{:04x}", code);
  code -= 0x10000;
  return fmt::format("\\u{:04x}\\u{:04x}", 0xd800 + (code >> 10U), 0xdc00 + (code & 0x3ffU));
}

}  // namespace

void JsonWriter::separate() {
  if (std::exchange(after_value_, false)) out_ += ',';
}

JsonWriter& JsonWriter::open_map() {
  separate();
  out_ += '{';
  return *this;
}

JsonWriter& JsonWriter::close_map() {
  after_value_ = false;
  return raw("}");
}

JsonWriter& JsonWriter::open_list() {
  separate();
  out_ += '[';
  return *this;
}

JsonWriter& JsonWriter::close_list() {
  after_value_ = false;
  return raw("]");
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  out_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  raw("\"");
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const size_t size = byte < 0x80 ? 1 : utf8_size(text);
    if (byte == '"' || byte == '\\') {
      out_ += {'\\', text.front()};
    } else if (byte >= ' ' && byte <= '~') {
      out_ += text.front();
    } else if (size == 0) {
      out_ += "\\ufffd";
    } else if (const char32_t code = code_point(text.substr(0, size)); is_invisible(code)) {
      out_ += json_escape(code);
    } else {
      out_ += text.substr(0, size);
    }
    text.remove_prefix(size == 0 ? 1 : size);
  }
  out_ += '"';
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  return std::isfinite(number) ? raw(fmt::format("{}", number)) : value(nullptr);
}

JsonWriter& JsonWriter::value(Value tree) {
  if (tree.is_map()) {
    open_map();
    for (const Value member : tree) key(member.key()).value(member);
    return close_map();
  }
  if (tree.is_list()) {
    open_list();
    for (const Value item : tree) value(item);
    return close_list();
  }
  if (tree.is_null()) return value(nullptr);
  return tree.kind() == Value::Kind::String ? value(tree.text()) : raw(tree.text());
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  separate();
  out_ += json;
  after_value_ = true;
  return *this;
}

std::string JsonWriter::take() { return std::exchange(out_, {}); }

}  // namespace berth::base
