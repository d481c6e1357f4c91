// A vector that is almost always empty, and then takes one word. For the structs of which there is one per
// pod.
#pragma once

#include <memory>
#include <vector>

namespace berth::base {

template <class T>
class RareList {
 public:
  using value_type = T;

  RareList() = default;
  // NOLINTNEXTLINE(google-explicit-constructor)
  RareList(std::vector<T> items)
      : items_(items.empty() ? nullptr : std::make_unique<std::vector<T>>(std::move(items))) {}
  RareList(const RareList& other) : RareList(other.items()) {}
  RareList(RareList&&) noexcept = default;
  RareList& operator=(RareList other) noexcept {
    items_.swap(other.items_);
    return *this;
  }
  ~RareList() = default;

  const std::vector<T>& items() const {
    static const std::vector<T> none;
    return items_ ? *items_ : none;
  }
  operator const std::vector<T>&() const { return items(); }  // NOLINT(google-explicit-constructor)
  const T* begin() const { return items_ ? items_->data() : nullptr; }
  const T* end() const { return begin() + size(); }
  size_t size() const { return items_ ? items_->size() : 0; }
  bool empty() const { return !items_; }
  bool operator==(const RareList& other) const { return items() == other.items(); }

  void push_back(T item) {
    if (!items_) items_ = std::make_unique<std::vector<T>>();
    items_->push_back(std::move(item));
  }
  void clear() { items_.reset(); }

 private:
  std::unique_ptr<std::vector<T>> items_;
};

}  // namespace berth::base
