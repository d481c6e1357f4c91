// The values that a YAML document has named, and the budget that keeps aliases from exhausting memory.
#pragma once

#include <map>
#include <string>

#include "base/document.h"
#include "base/error.h"
#include "input/room.h"

namespace berth::input {

class YamlAnchors {
 public:
  // Keeps a copy, since a List's items do not outlive their turn.
  Result<> define(const std::string& name, Value value, size_t bytes_read);
  // The value for an alias that stands inside depth maps and lists.
  Result<Value> expand(std::string_view name, int depth, size_t bytes_read);
  // Counts a value that is copied in another way than by an alias.
  Result<> count_copy(Value value, size_t bytes_read);

  void start_document() { values_.clear(); }
  void start_object() { object_bytes_ = 0; }

 private:
  struct Anchored {
    Document document;
    size_t bytes = 0;
    int height = 0;
  };

  Result<> charge(size_t bytes, size_t bytes_read);

  std::map<std::string, Anchored, std::less<>> values_;
  size_t object_bytes_ = 0;
  size_t total_bytes_ = 0;
};

}  // namespace berth::input
