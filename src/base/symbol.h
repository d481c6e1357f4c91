// Interned text: one word wide, equal by address, reclaimed with its last copy. Safe on any thread.
#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "base/intern_table.h"
#include "base/prefetch.h"

namespace berth::base {

class Symbol {
 public:
  Symbol() = default;
  // Takes a lock, so keep the result for text that is used often.
  explicit Symbol(std::string_view text);

  std::string_view view() const { return empty() ? std::string_view() : ref_.get()->text(); }
  std::string str() const { return std::string(view()); }
  bool empty() const { return ref_.get() == nullptr; }
  uint64_t hash() const { return ref_.hash(); }
  size_t weight() const { return 1 + view().size() / 64; }
  void prefetch() const {
    if (!empty()) prefetch_line(ref_.get());
  }

  bool operator==(const Symbol&) const = default;
  bool operator==(std::string_view text) const { return view() == text; }
  // Bytewise, as the text.
  std::strong_ordering operator<=>(const Symbol& other) const { return view() <=> other.view(); }

 private:
  // The text follows the entry in the same allocation.
  struct Entry : InternEntry {
    size_t size = 0;

    std::string_view text() const { return {reinterpret_cast<const char*>(this + 1), size}; }
    static InternTable& table();
    static void destroy(Entry* entry);
  };

  InternRef<Entry> ref_;
};

}  // namespace berth::base
