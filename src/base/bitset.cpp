#include "base/bitset.h"

#include <algorithm>
#include <cassert>

#include "base/vectorize.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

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

BERTH_VECTORIZED Bitset::Taken move_common(uint64_t* __restrict out, uint64_t* __restrict from,
                                           ConstWords mask) {
  uint64_t taken = 0;
  uint64_t left = 0;
  for (size_t i = 0; i < mask.size(); ++i) {
    taken |= out[i] = from[i] & mask[i];
    left |= from[i] &= ~mask[i];
  }
  return {taken != 0, left == 0};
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

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)

constexpr size_t kLanes = 8;

// Zeros stand in for the words past the end.
BERTH_AVX512 inline __m512i eight_from(ConstWords words, size_t first) {
  const auto wanted = static_cast<__mmask8>(_bzhi_u32(0xff, std::min(words.size() - first, kLanes)));
  return _mm512_maskz_loadu_epi64(wanted, &words[first]);
}

// Of counts that each fit a byte.
BERTH_AVX512 inline size_t sum_of(__m512i counts) {
  return _mm_cvtsi128_si64(_mm_sad_epu8(_mm512_maskz_cvtepi64_epi8(0xff, counts), _mm_setzero_si128()));
}

BERTH_AVX512 size_t count_common_avx512(ConstWords a, ConstWords b) {
  __m512i sums = _mm512_setzero_si512();
  size_t word = 0;
  for (; word + kLanes <= a.size(); word += kLanes)
    sums += _mm512_popcnt_epi64(_mm512_loadu_si512(&a[word]) & _mm512_loadu_si512(&b[word]));
  size_t members =
      word < a.size() ? sum_of(_mm512_popcnt_epi64(eight_from(a, word) & eight_from(b, word))) : 0;
  for (size_t lane = 0; lane < kLanes; ++lane) members += sums[lane];
  return members;
}

BERTH_AVX512 uint32_t nth_avx512(ConstWords words, size_t index) {
  size_t word = 0;
  for (size_t members = 0; (members = sum_of(_mm512_popcnt_epi64(eight_from(words, word)))) <= index;
       word += kLanes)
    index -= members;
  // The index is random, so a branch here would be guessed wrong.
  for (size_t step = 1; step < kLanes; ++step) {
    const size_t members = std::popcount(words[word]);
    const size_t is_later = members <= index ? 1 : 0;
    index -= members & -is_later;
    word += is_later;
  }
  return static_cast<uint32_t>(word * Bitset::kWordBits +
                               std::countr_zero(_pdep_u64(uint64_t{1} << index, words[word])));
}

BERTH_AVX512 uint64_t occupied_avx512(ConstWords words) {
  uint64_t occupied = 0;
  for (size_t word = 0; word < words.size(); word += kLanes) {
    const __m512i eight = eight_from(words, word);
    occupied |= uint64_t{_mm512_test_epi64_mask(eight, eight)} << word;
  }
  return occupied;
}

// NOLINTEND(portability-simd-intrinsics)
#endif

// A bit for each word that has a member, of at most 64.
uint64_t occupied_words(ConstWords words) {
#ifdef __x86_64__
  if (has_avx512()) return occupied_avx512(words);
#endif
  uint64_t occupied = 0;
  for (size_t word = 0; word < words.size(); ++word) occupied |= uint64_t{words[word] != 0} << word;
  return occupied;
}

}  // namespace

// Most sets that have a member have an early one.
bool Bitset::empty() const { return words_.empty() || (words_.front() == 0 && !intersects(*this)); }

size_t Bitset::count() const { return count_common(*this); }

size_t Bitset::count_common(const Bitset& other) const {
#ifdef __x86_64__
  if (has_avx512()) return count_common_avx512(words_, other.words_);
#endif
  size_t members = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < words_.size(); ++i) members += std::popcount(words_[i] & other.words_[i]);
  return members;
}

uint32_t Bitset::nth(size_t index) const {
#ifdef __x86_64__
  if (has_avx512()) return nth_avx512(words_, index);
#endif
  size_t word = 0;
  for (size_t members = 0; (members = std::popcount(words_[word])) <= index; ++word) index -= members;
  uint64_t bits = words_[word];
  for (; index > 0; --index) bits &= bits - 1;
  return static_cast<uint32_t>(word * kWordBits + std::countr_zero(bits));
}

void Bitset::list(std::vector<uint32_t>& members) const {
  members.clear();
  for (size_t first = 0; first < words_.size(); first += kWordBits) {
    const ConstWords part = ConstWords(words_).subspan(first, std::min(kWordBits, words_.size() - first));
    for (uint64_t occupied = occupied_words(part); occupied != 0; occupied &= occupied - 1) {
      const size_t word = first + std::countr_zero(occupied);
      for (uint64_t bits = words_[word]; bits != 0; bits &= bits - 1)
        members.push_back(static_cast<uint32_t>(word * kWordBits + std::countr_zero(bits)));
    }
  }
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

Bitset::Taken Bitset::take_common(Bitset& a, const Bitset& b) {
  assert(a.size() == b.size());
  words_.resize(a.words_.size());
  return move_common(words_.data(), a.words_.data(), b.words_);
}

}  // namespace berth::base
