// What an expression reads and gives. A Val is immutable, and cheap to copy.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/quantity.h"
#include "base/document.h"
#include "base/json_writer.h"
#include "cel/room.h"

namespace berth::cel {

class Val;

// A map whose members are worked out when they are selected. It cannot be ranged over.
class LazyMap {
 public:
  virtual ~LazyMap() = default;
  // Nothing is "no such key". An error or an unknown is passed on as it is.
  virtual std::optional<Val> find(std::string_view key) const = 0;
};

class Val {
 public:
  Val();  // null
  static Val of_bool(bool flag);
  static Val of_int(int64_t number);
  static Val of_string(std::string text);
  static Val of_quantity(const Quantity& quantity);
  // An error if text is not a semantic version.
  static Val of_semver(std::string_view text);
  static Val of_list(std::vector<Val> items);
  // fallback, if given, is the value at every other key, as in device.attributes.
  static Val of_map(std::vector<std::pair<std::string, Val>> members, std::optional<Val> fallback = {});
  static Val of_lazy_map(std::shared_ptr<const LazyMap> map);
  // JSON, read in place: the document must outlive every Val that comes from it.
  static Val of_tree(Value tree);
  static Val error(std::string text);
  // What berth cannot know, such as the caller's identity. It spreads as an error does, but outranks one, and
  // `true || unknown` and `false && unknown` hide it.
  static Val unknown(std::string what);

  bool is_null() const;
  bool is_error() const;
  bool is_unknown() const;
  // Of an error, its text; of an unknown, what is not known.
  std::string_view cause() const;
  std::optional<bool> as_bool() const;
  std::optional<std::string_view> as_string() const;
  // Writes it as JSON, in which Object{...} and JSONPatch{...} are maps. False if a part of it has no such form.
  bool write_json(JsonWriter& json) const;
};

}  // namespace berth::cel
