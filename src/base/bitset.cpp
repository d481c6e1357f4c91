#include "base/bitset.h"

#include <cassert>

#include "base/vectorize.h"

namespace berth::base {
namespace {

using Words = std::span<uint64_t>;
using ConstWords = std::span<const uint64_t>;

BERTH_VECTORIZED uint64_t common_bits(ConstWords a, ConstWords b) {
  assert(a.size() == b.size());
  uint64_t any = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < a.size(); ++i) any |= a[i] & b[i];
  return any;
}

BERTH_VECTORIZED uint64_t store_common(uint64_t* __restrict out, ConstWords a, ConstWords b) {
  assert(a.size() == b.size());
  uint64_t any = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < a.size(); ++i) any |= out[i] = a[i] & b[i];
  return any;
}

BERTH_VECTORIZED void intersect(Words a, ConstWords b, uint64_t invert_b) {
  assert(a.size() == b.size());
#pragma GCC unroll 4
  for (size_t i = 0; i < a.size(); ++i) a[i] &= b[i] ^ invert_b;
}

BERTH_VECTORIZED void unite(Words a, ConstWords b) {
  assert(a.size() == b.size());
#pragma GCC unroll 4
  for (size_t i = 0; i < a.size(); ++i) a[i] |= b[i];
}

}  // namespace

bool Bitset::empty() const { return !intersects(*this); }

size_t Bitset::count() const {
  size_t members = 0;
#pragma GCC unroll 4
  for (const uint64_t word : words_) members += std::popcount(word);
  return members;
}

size_t Bitset::count_common(const Bitset& other) const {
  size_t members = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < words_.size(); ++i) members += std::popcount(words_[i] & other.words_[i]);
  return members;
}

uint32_t Bitset::nth(size_t index) const {
  size_t word = 0;
  for (size_t members = 0; (members = std::popcount(words_[word])) <= index; ++word) index -= members;
  uint64_t bits = words_[word];
  for (; index > 0; --index) bits &= bits - 1;
  return static_cast<uint32_t>(word * kWordBits + std::countr_zero(bits));
}

bool Bitset::intersects(const Bitset& other) const { return common_bits(words_, other.words_) != 0; }

Bitset& Bitset::operator&=(const Bitset& other) {
  intersect(words_, other.words_, 0);
  return *this;
}

Bitset& Bitset::operator|=(const Bitset& other) {
  unite(words_, other.words_);
  return *this;
}

Bitset& Bitset::operator-=(const Bitset& other) {
  intersect(words_, other.words_, ~uint64_t{0});
  return *this;
}

bool Bitset::assign_common(const Bitset& a, const Bitset& b) {
  words_.resize(a.words_.size());
  return store_common(words_.data(), a.words_, b.words_) != 0;
}

}  // namespace berth::base
