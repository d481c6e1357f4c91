// Names that are only ever asked "is this one of them?". A short list keeps its order, and a long one is
// sorted, so that the question costs no more than a search.
#pragma once

#include <algorithm>
#include <vector>

#include "api/room.h"
#include "base/symbol.h"

namespace berth::api {

class SymbolSet {
 public:
  SymbolSet() = default;
  SymbolSet(std::vector<Symbol> items) : items_(std::move(items)) {
    if (items_.size() > kFew) std::ranges::sort(items_);
  }
  SymbolSet(std::initializer_list<Symbol> items) : SymbolSet(std::vector(items)) {}

  bool contains(const Symbol& item) const {
    return items_.size() > kFew ? std::ranges::binary_search(items_, item)
                                : std::ranges::find(items_, item) != items_.end();
  }

  // One that was given twice is there twice.
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  const Symbol& front() const { return items_.front(); }
  bool operator==(const SymbolSet&) const = default;

 private:
  static constexpr size_t kFew = 32;

  std::vector<Symbol> items_;
};

}  // namespace berth::api
