// A JSON value that can be changed in place, where a Document cannot. A map's members are in the order of
// their keys, so equal contents are equal values.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "base/document.h"
#include "base/symbol.h"

namespace berth::base {

class Editable {
 public:
  Editable() = default;  // null
  // Of duplicate keys the last counts.
  explicit Editable(Value tree);
  Editable(std::string_view text) : kind_(Value::Kind::String), text_(text) {}
  Editable(const char* text) : Editable(std::string_view(text)) {}
  Editable(const std::string& text) : Editable(std::string_view(text)) {}
  Editable(const Symbol& text) : Editable(text.view()) {}
  Editable(bool flag) : kind_(Value::Kind::Bool), text_(flag ? "true" : "false") {}
  Editable(std::integral auto number) : kind_(Value::Kind::Number), text_(std::to_string(number)) {}
  explicit Editable(double number);  // it must be finite
  static Editable map(std::initializer_list<std::pair<std::string_view, Editable>> members = {});
  static Editable list(std::vector<Editable> items = {});

  Value::Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Value::Kind::Null; }
  bool is_list() const { return kind_ == Value::Kind::List; }
  bool is_map() const { return kind_ == Value::Kind::Map; }
  // As a Value's.
  std::string_view key() const { return key_; }
  std::string_view text() const { return text_; }

  // A list's items or a map's members. To change a member, use replace() or set(), which keep its key.
  std::vector<Editable>& children() { return children_; }
  const std::vector<Editable>& children() const { return children_; }
  void replace(Editable value);

  // Of a map's members. Adding or erasing one moves the others.
  Editable* find(std::string_view key);
  const Editable* find(std::string_view key) const;
  // Null if there is none.
  const Editable& operator[](std::string_view key) const;
  // These make a map of anything else. at() adds a null member if there is none.
  Editable& at(std::string_view key);
  void set(std::string_view key, Editable value) { at(key).replace(std::move(value)); }
  // Unless it has a value there.
  void fill_in(std::string_view key, Editable value);
  void erase(std::string_view key);

  // These make a list of anything else.
  void append(Editable item) { insert(is_list() ? children_.size() : 0, std::move(item)); }
  void insert(size_t index, Editable item);

  DocumentPtr document() const;
  std::string json() const;
  // Their own keys do not count.
  bool operator==(const Editable& other) const;

 private:
  void add_to(Document& document) const;

  Value::Kind kind_ = Value::Kind::Null;
  std::string key_;
  std::string text_;
  std::vector<Editable> children_;
};

}  // namespace berth::base
