// A bounded map that forgets what has not been asked for lately (the clock algorithm). For one thread.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "base/map.h"

namespace berth {

template <class Key, class Cached>
class Cache {
 public:
  static constexpr size_t kDefaultCapacity = 1024;

  explicit Cache(size_t capacity = kDefaultCapacity) : capacity_(capacity) {}

  // The value at key, from make() if there is none. It outlives its eviction for as long as the caller holds
  // it.
  template <class Make>
  std::shared_ptr<Cached> get(const Key& key, Make make) {
    if (const size_t* position = lookup(positions_, key)) {
      slots_[*position].asked_again = true;
      return slots_[*position].value;
    }
    Slot slot{key, std::make_shared<Cached>(make())};
    const size_t position = slots_.size() < capacity_ ? slots_.size() : evict();
    positions_.emplace(key, position);
    return position == slots_.size() ? slots_.emplace_back(std::move(slot)).value
                                     : (slots_[position] = std::move(slot)).value;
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
  }

 private:
  struct Slot {
    Key key;
    std::shared_ptr<Cached> value;
    bool asked_again = false;
  };

  size_t evict() {
    do {
      hand_ = (hand_ + 1) % capacity_;
    } while (std::exchange(slots_[hand_].asked_again, false));
    positions_.erase(slots_[hand_].key);
    return hand_;
  }

  size_t capacity_;
  Map<Key, size_t> positions_;
  std::vector<Slot> slots_;
  size_t hand_ = 0;
  uint64_t version_ = 0;
};

}  // namespace berth
