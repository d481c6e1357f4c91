// Values by their hashes, in open addressing. Unlike with a Map, the CPU can be asked ahead for the place
// where a value will go. That matters for a table with an entry for each pod, which no cache holds.
//
// Invariant: no slot between a value's home and its own is vacant, and a quarter of all slots are.
#pragma once

#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "base/prefetch.h"

namespace berth::base {

template <class Mapped>
class HashTable {
 public:
  size_t size() const { return size_; }

  void reserve(size_t count) {
    if (count <= slots_.size() / 4 * 3) return;
    const size_t room = std::max(count + count / 2 + 8, 2 * slots_.size());
    for (Slot& slot : std::exchange(slots_, std::vector<Slot>(room))) {
      if (slot.hash != 0) slots_[vacancy(slot.hash)] = std::move(slot);
    }
  }

  void prefetch(uint64_t hash) const {
    if (slots_.empty()) return;
    const size_t at = home(stored(hash));
    prefetch_line(&slots_[at]);
    prefetch_line(&slots_[std::min(at + kSlotsInLine, slots_.size() - 1)]);
  }

  // Of the values with the hash, one that is_wanted. Null if there is none. Valid until the next change.
  template <class Test>
  const Mapped* find(uint64_t hash, Test is_wanted) const {
    if (slots_.empty()) return nullptr;
    for (size_t at = home(stored(hash)); slots_[at].hash != 0; at = after(at)) {
      if (slots_[at].hash == stored(hash) && is_wanted(slots_[at].value)) return &slots_[at].value;
    }
    return nullptr;
  }

  void insert(uint64_t hash, Mapped value) {
    reserve(++size_);
    slots_[vacancy(stored(hash))] = {stored(hash), std::move(value)};
  }

  // Takes out what find() gave.
  Mapped extract(const Mapped* found) {
    size_t hole = static_cast<size_t>(reinterpret_cast<const char*>(found) -
                                      reinterpret_cast<const char*>(slots_.data())) /
                  sizeof(Slot);
    assert(hole < slots_.size() && slots_[hole].hash != 0);
    Mapped value = std::move(slots_[hole].value);
    for (size_t at = after(hole); slots_[at].hash != 0; at = after(at)) {
      if (distance(home(slots_[at].hash), at) >= distance(hole, at))
        slots_[std::exchange(hole, at)] = std::move(slots_[at]);
    }
    slots_[hole] = {};
    --size_;
    return value;
  }

  // In no particular order. visit(hash, value) gets a hash that finds the value, and must not change the
  // table.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Slot& slot : slots_) {
      if (slot.hash != 0) visit(slot.hash, slot.value);
    }
  }

 private:
  struct Slot {
    uint64_t hash = 0;  // if vacant
    Mapped value{};
  };

  static constexpr size_t kSlotsInLine = 64 / sizeof(Slot);

  static uint64_t stored(uint64_t hash) { return hash == 0 ? 1 : hash; }
  // Each size has its own order, or to copy a table into a smaller one would crowd one end of that.
  size_t home(uint64_t hash) const {
    return static_cast<size_t>(__uint128_t{mix(slots_.size(), hash)} * slots_.size() >> 64U);
  }
  size_t after(size_t at) const { return at + 1 == slots_.size() ? 0 : at + 1; }
  size_t distance(size_t from, size_t to) const { return to >= from ? to - from : to + slots_.size() - from; }
  size_t vacancy(uint64_t hash) const {
    size_t at = home(hash);
    while (slots_[at].hash != 0) at = after(at);
    return at;
  }

  std::vector<Slot> slots_;
  size_t size_ = 0;
};

}  // namespace berth::base
