// A small map with interned keys, kept in key order so that equal contents are equal values.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "base/symbol.h"

namespace berth {

template <class Mapped>
class Dictionary {
 public:
  using Entry = std::pair<Symbol, Mapped>;

  // key is a Symbol, which is quicker, or text. Null if absent.
  template <class Key>
  const Mapped* find(const Key& key) const {
    for (const Entry& entry : entries_) {
      if (entry.first == key) return &entry.second;
    }
    return nullptr;
  }
  template <class Key>
  bool contains(const Key& key) const {
    return find(key) != nullptr;
  }
  // The value, or an empty one.
  template <class Key>
  Mapped get(const Key& key) const {
    const Mapped* found = find(key);
    return found != nullptr ? *found : Mapped();
  }

  Mapped& operator[](const Symbol& key) {
    const auto at =
        std::lower_bound(entries_.begin(), entries_.end(), key,
                         [](const Entry& entry, const Symbol& sought) { return entry.first < sought; });
    return (at != entries_.end() && at->first == key ? at : entries_.emplace(at, key, Mapped()))->second;
  }

  void erase(const Symbol& key) {
    std::erase_if(entries_, [&key](const Entry& entry) { return entry.first == key; });
  }

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  bool empty() const { return entries_.empty(); }
  bool operator==(const Dictionary&) const = default;

 private:
  std::vector<Entry> entries_;
};

using Labels = Dictionary<Symbol>;

}  // namespace berth
