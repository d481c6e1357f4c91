// An immutable value that is stored once however many hold it, so it compares and hashes as one word.
// This is how replicas share a spec, and how caches are keyed on exactly the fields they read.
#pragma once

#include "base/hash.h"
#include "base/intern_table.h"
#include "base/prefetch.h"
#include "base/weight.h"

namespace berth::base {

// T needs operator== and hash_of(). Safe on any thread, but not before main().
template <class T>
class Interned {
 public:
  Interned() = default;
  explicit Interned(const T& value) : Interned(T(value)) {}
  explicit Interned(T&& value) {
    if (value == kDefault) return;
    const auto equals = [](const InternEntry& entry, const void* other) {
      return static_cast<const Entry&>(entry).value == *static_cast<const T*>(other);
    };
    const auto make = [](void* other) -> InternEntry* {
      return new Entry(std::move(*static_cast<T*>(other)));
    };
    ref_ = InternRef<Entry>({hash_of(value), &value, equals, make});
  }

  const T& operator*() const { return is_default() ? kDefault : ref_.get()->value; }
  const T* operator->() const { return &**this; }
  // All that stands in its entry.
  void prefetch() const { base::prefetch(ref_.get()); }
  bool is_default() const { return ref_.get() == nullptr; }
  uint64_t hash() const { return ref_.hash(); }
  size_t weight() const { return is_default() ? 0 : ref_.get()->weight; }
  bool operator==(const Interned&) const = default;

  // A copy with change(T&) applied.
  template <class Change>
  Interned edited(Change change) const {
    T copy = **this;
    change(copy);
    return Interned(std::move(copy));
  }

 private:
  struct Entry : InternEntry {
    explicit Entry(T&& from) : value(std::move(from)), weight(weight_of(value)) {}
    static InternTable& table() {
      static InternTable& instance = InternTable::create();
      return instance;
    }
    static void destroy(Entry* entry) { delete entry; }

    T value;
    size_t weight;
  };

  static inline const T kDefault{};

  InternRef<Entry> ref_;
};

}  // namespace berth::base
