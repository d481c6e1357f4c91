// Writes compact, valid JSON. Any text is safe: it is escaped, and bytes that are not UTF-8 are replaced.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/document.h"
#include "base/packed_text.h"
#include "base/symbol.h"

namespace berth::base {

class JsonWriter {
 public:
  JsonWriter& open_map();
  JsonWriter& close_map();
  JsonWriter& open_list();
  JsonWriter& close_list();
  JsonWriter& key(std::string_view name);

  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(const Symbol& text) { return value(text.view()); }
  JsonWriter& value(const std::same_as<PackedText> auto& text) { return value(text.str()); }
  JsonWriter& value(bool flag) { return raw(flag ? "true" : "false"); }
  JsonWriter& value(double number);
  JsonWriter& value(std::integral auto number) { return raw(std::to_string(number)); }
  JsonWriter& value(std::nullptr_t) { return raw("null"); }
  JsonWriter& value(Value tree);
  // A value that is JSON already.
  JsonWriter& raw(std::string_view json);

  template <class T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  // What was written since the last take(). A long document can be taken in pieces.
  std::string take();

 private:
  void separate();

  std::string out_;
  bool after_value_ = false;
};

}  // namespace berth::base
