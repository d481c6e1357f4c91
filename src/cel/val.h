// What an expression reads and gives. A Val is immutable, and cheap to copy.
#pragma once

#include <bit>
#include <cstdint>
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
  enum class Type : uint8_t {
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    List,
    Map,
    Optional,
    TypeName,
    Quantity,
    Semver,
    Url,
    Ip,
    Cidr,
    Format,
    Error,
    Unknown,
    Any,  // of no value: a parameter that takes them all
  };

  Val() = default;  // null
  static Val of_bool(bool flag) { return {Type::Bool, flag ? 1 : 0}; }
  static Val of_int(int64_t number) { return {Type::Int, number}; }
  static Val of_uint(uint64_t number) { return {Type::Uint, static_cast<int64_t>(number)}; }
  static Val of_double(double number) { return {Type::Double, std::bit_cast<int64_t>(number)}; }
  static Val of_string(std::string text) { return of_text(Type::String, std::move(text)); }
  static Val of_bytes(std::string bytes) { return of_text(Type::Bytes, std::move(bytes)); }
  static Val of_duration(int64_t nanoseconds) { return {Type::Duration, nanoseconds}; }
  // An error if text is not of RFC 3339.
  static Val of_timestamp(std::string_view text);
  // With nothing, optional.none().
  static Val of_optional(std::optional<Val> content);
  static Val of_quantity(const Quantity& quantity);
  // An error if text is not a semantic version.
  static Val of_semver(std::string_view text);
  static Val of_list(std::vector<Val> items);
  // A list of x-kubernetes-list-type set, or with keys, map. `==` ignores its order, and `+` merges.
  static Val of_unordered_list(std::vector<Val> items, std::vector<std::string> keys);
  // fallback, if given, is the value at every other key, as in device.attributes.
  static Val of_map(std::vector<std::pair<std::string, Val>> members, std::optional<Val> fallback = {});
  static Val of_lazy_map(std::shared_ptr<const LazyMap> map);
  // JSON, read in place: the document must outlive every Val that comes from it.
  static Val of_tree(Value tree);
  static Val error(std::string text) { return of_text(Type::Error, std::move(text)); }
  // What berth cannot know, such as the caller's identity. It spreads as an error does, but outranks one, and
  // `true || unknown` and `false && unknown` hide it.
  static Val unknown(std::string what) { return of_text(Type::Unknown, std::move(what)); }

  bool is_null() const { return type() == Type::Null; }
  bool is_error() const { return type_ == Type::Error; }
  bool is_unknown() const { return type_ == Type::Unknown; }
  // Of an error, its text; of an unknown, what is not known.
  std::string_view cause() const;
  std::optional<bool> as_bool() const;
  std::optional<std::string_view> as_string() const;
  // Writes it as JSON, in which Object{...} and JSONPatch{...} are maps. False if a part of it has no such
  // form.
  bool write_json(JsonWriter& json) const;

  // The rest is for the evaluator and its libraries. Each accessor needs a value of its type.
  Type type() const { return optionals_ > 0 ? Type::Optional : type_; }
  std::string_view type_name() const;
  // An error or an unknown.
  bool is_failure() const { return type_ >= Type::Error; }
  // Of a bool, an int, a uint or a duration.
  int64_t integer() const { return bits_; }
  uint64_t natural() const { return static_cast<uint64_t>(bits_); }
  double real() const { return std::bit_cast<double>(bits_); }
  // Of a string, bytes or a type.
  std::string_view text() const { return {static_cast<const char*>(data_), static_cast<size_t>(bits_)}; }
  // A value that shares some of this one's text.
  Val part(std::string_view piece, Type type = Type::String) const;
  bool has_value() const { return optionals_ > 0; }
  Val value() const;

  // How a list or a map is held. What is built is in cel/containers.h.
  enum class Form : uint8_t { Built, Tree, Lazy };
  Form form() const { return form_; }
  Value tree() const { return Value(static_cast<const Value::Slot*>(data_)); }

  static Val of_text(Type type, std::string text);
  // text must outlive it.
  static Val of_borrowed(Type type, std::string_view text);
  template <class T>
  static Val holding(Type type, T content) {
    Val made(type, 0);
    made.owner_ = std::make_shared<const T>(std::move(content));
    made.data_ = made.owner_.get();
    return made;
  }
  template <class T>
  const T& held() const {
    return *static_cast<const T*>(data_);
  }

 private:
  Val(Type type, int64_t bits) : type_(type), bits_(bits) {}

  Type type_ = Type::Null;
  Form form_ = Form::Built;
  uint8_t optionals_ = 0;  // how many times it is wrapped in optional.of
  int64_t bits_ = 0;       // a number, or the size of a text
  const void* data_ = nullptr;
  std::shared_ptr<const void> owner_;  // of data_, unless that is borrowed
};

}  // namespace berth::cel
