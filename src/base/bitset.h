// A set of small integers. Both sides of an operation must have the same size.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace berth::base {

class Bitset {
 public:
  static constexpr size_t kWordBits = 64;

  // Visits the members in rising order.
  class Iterator {
   public:
    Iterator(std::span<const uint64_t> words, size_t word) : words_(words), word_(word) { load(); }
    uint32_t operator*() const { return static_cast<uint32_t>(word_ * kWordBits + std::countr_zero(bits_)); }
    Iterator& operator++() {
      bits_ &= bits_ - 1;
      if (bits_ == 0) {
        ++word_;
        load();
      }
      return *this;
    }
    bool operator==(const Iterator& other) const { return word_ == other.word_ && bits_ == other.bits_; }

   private:
    void load() {
      while (word_ < words_.size() && (bits_ = words_[word_]) == 0) ++word_;
    }

    std::span<const uint64_t> words_;
    size_t word_;
    uint64_t bits_ = 0;
  };

  Bitset() = default;
  // Empty, with room for at least size members.
  explicit Bitset(size_t size) { clear(size); }
  void clear(size_t size) { words_.assign(words_for(size), 0); }
  // Keeps the members that still fit.
  void resize(size_t size) { words_.resize(words_for(size)); }
  size_t size() const { return words_.size() * kWordBits; }

  bool contains(size_t member) const { return (words_[member / kWordBits] & bit(member)) != 0; }
  void insert(size_t member) { words_[member / kWordBits] |= bit(member); }
  void erase(size_t member) { words_[member / kWordBits] &= ~bit(member); }
  void set(size_t member, bool present) {
    uint64_t& word = words_[member / kWordBits];
    word = (word & ~bit(member)) | (present ? bit(member) : 0);
  }

  bool empty() const;
  size_t count() const;
  // The member that has index smaller ones; index < count().
  uint32_t nth(size_t index) const;
  // Makes the list its members, in rising order. For a sparse set it is quicker than a loop.
  void list(std::vector<uint32_t>& members) const;
  size_t count_common(const Bitset& other) const;
  bool intersects(const Bitset& other) const;

  Bitset& operator&=(const Bitset& other);
  Bitset& operator|=(const Bitset& other);
  Bitset& operator-=(const Bitset& other);
  // Becomes what a and b, which are other sets than this, have in common. Returns whether that is anything.
  bool assign_common(const Bitset& a, const Bitset& b);
  // The same, and those members leave a.
  struct Taken {
    bool any;
    bool all;  // of a
  };
  Taken take_common(Bitset& a, const Bitset& b);

  Iterator begin() const { return {words_, 0}; }
  Iterator end() const { return {words_, words_.size()}; }
  std::span<uint64_t> words() { return words_; }
  bool operator==(const Bitset&) const = default;

 private:
  static size_t words_for(size_t size) { return (size + kWordBits - 1) / kWordBits; }
  static uint64_t bit(size_t member) { return uint64_t{1} << (member % kWordBits); }

  std::vector<uint64_t> words_;
};

}  // namespace berth::base
