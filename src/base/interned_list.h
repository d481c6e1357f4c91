// An interned vector that reads like a plain one. To copy, compare or hash it takes one word.
#pragma once

#include <initializer_list>
#include <vector>

#include "base/interned.h"

namespace berth::base {

template <class T>
class InternedList {
 public:
  using value_type = T;

  InternedList() = default;
  // NOLINTNEXTLINE(google-explicit-constructor)
  InternedList(std::vector<T> items) : items_(std::move(items)) {}
  InternedList(std::initializer_list<T> items) : InternedList(std::vector<T>(items)) {}

  const std::vector<T>& items() const { return *items_; }
  operator const std::vector<T>&() const { return items(); }  // NOLINT(google-explicit-constructor)
  const T* begin() const { return items_->data(); }
  const T* end() const { return begin() + size(); }
  const T& front() const { return items_->front(); }
  const T& operator[](size_t index) const { return items()[index]; }
  size_t size() const { return items_->size(); }
  bool empty() const { return items_.is_default(); }

  void prefetch() const { items_.prefetch(); }
  uint64_t hash() const { return items_.hash(); }
  size_t weight() const { return items_.weight(); }
  bool operator==(const InternedList&) const = default;

  // Calls change(std::vector<T>&) on a copy of the whole list, so a loop belongs inside.
  template <class Change>
  void edit(Change change) {
    items_ = items_.edited(change);
  }

 private:
  Interned<std::vector<T>> items_;
};

}  // namespace berth::base
