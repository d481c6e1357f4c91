// A bounded map that forgets what has not been asked for lately (the clock algorithm). For one thread.
// What is cached for a key is taken to grow with that key, so a heavy key takes the room of many light ones.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <memory>
#include <utility>
#include <vector>

#include "base/map.h"
#include "base/weight.h"

namespace berth::base {

// Tells the keys that come again, which alone are worth a place in a cache. It may forget a key, and seldom
// takes a new one for an old one.
template <size_t kSlots>
class Repeats {
 public:
  // Remembers the hash, and returns whether it did so before.
  bool note(uint64_t hash) {
    const auto mark = static_cast<uint16_t>(hash >> 48U);
    return std::exchange(marks_[hash % kSlots], mark) == mark;
  }

 private:
  std::array<uint16_t, kSlots> marks_{};
};

template <class Key, class Cached>
class Cache {
 public:
  static constexpr size_t kDefaultCapacity = 1024;
  static constexpr size_t kDefaultLightWeight = 128;

  // It holds capacity keys that weigh less than light_weight, and at least two of any weight.
  explicit Cache(size_t capacity = kDefaultCapacity, size_t light_weight = kDefaultLightWeight)
      : capacity_(capacity), light_weight_(light_weight) {}

  // The value at key, from make() if there is none. It outlives its eviction for as long as the caller holds
  // it. If make() throws, nothing has changed.
  template <class Make>
  std::shared_ptr<Cached> get(const Key& key, Make make) {
    if (const size_t* position = lookup(positions_, key)) {
      slots_[*position].asked_again = true;
      return slots_[*position].value;
    }
    Slot slot{key, std::make_shared<Cached>(make()),
              std::min(1 + weight_of(key) / light_weight_, (capacity_ + 1) / 2)};
    while (used_ + slot.room > capacity_) evict();
    used_ += slot.room;
    if (vacant_.empty()) {
      vacant_.push_back(slots_.size());
      slots_.emplace_back();
    }
    const size_t position = vacant_.back();
    vacant_.pop_back();
    positions_.emplace(key, position);
    return (slots_[position] = std::move(slot)).value;
  }

  // Null if there is none. Valid until the next get() or expire().
  Cached* find(const Key& key) {
    const size_t* position = lookup(positions_, key);
    if (position == nullptr) return nullptr;
    slots_[*position].asked_again = true;
    return slots_[*position].value.get();
  }

  // Forgets everything if what the values were made from has a new version.
  void expire(uint64_t version) {
    if (std::exchange(version_, version) == version) return;
    positions_.clear();
    slots_.clear();
    vacant_.clear();
    used_ = 0;
  }

 private:
  struct Slot {
    Key key{};
    std::shared_ptr<Cached> value;  // null if vacant
    size_t room = 0;
    bool asked_again = false;
  };

  void evict() {
    assert(used_ > 0);
    do {
      hand_ = (hand_ + 1) % slots_.size();
    } while (std::exchange(slots_[hand_].asked_again, false) || !slots_[hand_].value);
    positions_.erase(slots_[hand_].key);
    used_ -= slots_[hand_].room;
    slots_[hand_] = {};
    vacant_.push_back(hand_);
  }

  size_t capacity_;
  size_t light_weight_;
  Map<Key, size_t> positions_;
  std::vector<Slot> slots_;
  std::vector<size_t> vacant_;
  size_t used_ = 0;
  size_t hand_ = 0;
  uint64_t version_ = 0;
};

}  // namespace berth::base
