// Where a field is in its object. It becomes text only for a fault, so a valid object costs no formatting.
#pragma once

#include "admission/room.h"

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace berth::admission {

// Refers to its text and its parent, which must outlive it.
class FieldPath {
 public:
  template <std::convertible_to<std::string_view> Text>
  FieldPath(const Text& whole) : name_(whole) {}  // NOLINT(google-explicit-constructor)

  // "parent.name", "parent[index]" and "parent.list[index]".
  FieldPath operator/(std::string_view name) const { return {this, name, std::nullopt}; }
  FieldPath operator[](size_t index) const { return {this, {}, index}; }
  FieldPath item(std::string_view list, size_t index) const { return {this, list, index}; }
  // "parent[key]".
  FieldPath entry(std::string_view key) const {
    FieldPath path = *this / key;
    path.is_key_ = true;
    return path;
  }

  std::string text() const;

 private:
  FieldPath(const FieldPath* parent, std::string_view name, std::optional<size_t> index)
      : parent_(parent), name_(name), index_(index) {}

  const FieldPath* parent_ = nullptr;
  std::string_view name_;
  std::optional<size_t> index_;
  bool is_key_ = false;
};

}  // namespace berth::admission
