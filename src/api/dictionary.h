// A map with interned keys, kept in key order so that equal contents are equal values.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "api/room.h"
#include "base/symbol.h"

namespace berth::api {

template <class Mapped>
class Dictionary {
 public:
  using Entry = std::pair<Symbol, Mapped>;

  // key is a Symbol, which is quicker, or text. Null if absent.
  template <class Key>
  const Mapped* find(const Key& key) const {
    if (entries_.size() > kFew) {
      const auto at = std::ranges::lower_bound(entries_, text_of(key), {}, key_text);
      return at != entries_.end() && at->first == key ? &at->second : nullptr;
    }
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

  // Adding many keys out of order takes quadratic time; fill_in() does not.
  Mapped& operator[](const Symbol& key) {
    const auto at = std::ranges::lower_bound(entries_, key.view(), {}, key_text);
    return (at != entries_.end() && at->first == key ? at : entries_.emplace(at, key, Mapped()))->second;
  }

  // Adds each entry of defaults whose key it lacks.
  void fill_in(const Dictionary& defaults) {
    std::vector<Entry> missing;
    for (const Entry& entry : defaults) {
      if (!contains(entry.first)) missing.push_back(entry);
    }
    if (missing.empty()) return;
    const auto added = entries_.insert(entries_.end(), missing.begin(), missing.end());
    std::ranges::inplace_merge(entries_, added, {}, key_text);
  }

  void erase(const Symbol& key) {
    std::erase_if(entries_, [&key](const Entry& entry) { return entry.first == key; });
  }

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  bool operator==(const Dictionary&) const = default;

 private:
  // So many are quicker to compare by address, one by one, than to search by text.
  static constexpr size_t kFew = 32;

  static std::string_view text_of(const Symbol& key) { return key.view(); }
  static std::string_view text_of(std::string_view key) { return key; }
  static std::string_view key_text(const Entry& entry) { return entry.first.view(); }

  std::vector<Entry> entries_;
};

using Labels = Dictionary<Symbol>;

}  // namespace berth::api
