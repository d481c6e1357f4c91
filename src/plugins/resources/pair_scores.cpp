#include "plugins/resources/pair_scores.h"

#include <array>
#include <bit>

#include "base/vectorize.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace berth::plugins {
namespace {

// A point of balance is lost for each two percent of the gap, or part of that.
constexpr int kGapBits = kFractionBits + 1;
constexpr uint16_t kGapMask = (1 << kGapBits) - 1;

// Added to a gap, raise rounds up the least that it could be. From unsure on, the most would round otherwise.
struct GapRounding {
  GapRounding(const ShareLeft& a, const ShareLeft& b)
      : raise(kGapMask - std::max(a.slack, b.slack)), unsure(kGapMask + 1 - 2 * std::max(a.slack, b.slack)) {}

  uint16_t raise;
  uint16_t unsure;
};

// A node that seems empty may lack the resource, and then counts as balanced.
void balance_portably(const ShareLeft a, const ShareLeft b, std::span<uint8_t> scores) {
  const GapRounding rounding(a, b);
  for (size_t i = 0; i < scores.size(); ++i) {
    const uint16_t more = std::max(a[i], b[i]);
    const uint16_t gap = (more == kWholeNode ? 0 : more - std::min(a[i], b[i])) + rounding.raise;
    scores[i] = static_cast<uint8_t>((kMaxNodeScore - (gap >> kGapBits)) |
                                     ((gap & kGapMask) >= rounding.unsure ? LocalScorer::kAtMost : 0));
  }
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)

BERTH_AVX2 inline __m256i all(int value) { return _mm256_set1_epi16(static_cast<int16_t>(value)); }

// ShareLeft::operator[] for sixteen nodes. Only a request past the smallest node's size is scaled.
template <bool kScaled>
BERTH_AVX2 inline __m256i sixteen(const ShareLeft& left, size_t first) {
  const __m256i inverse = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(left.inverse_size + first));
  __m256i taken = _mm256_mulhi_epu16(inverse, all(left.request));
  if (kScaled) taken = _mm256_mullo_epi16(_mm256_min_epu16(taken, all(left.most)), all(left.factor));
  return _mm256_subs_epu16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(left.before + first)), taken);
}

BERTH_AVX512 inline __m512i all_wide(int value) { return _mm512_set1_epi16(static_cast<int16_t>(value)); }

template <bool kScaled>
BERTH_AVX512 inline __m512i thirty_two(const ShareLeft& left, size_t first) {
  __m512i taken = _mm512_mulhi_epu16(_mm512_loadu_si512(left.inverse_size + first), all_wide(left.request));
  if (kScaled)
    taken = _mm512_mullo_epi16(_mm512_min_epu16(taken, all_wide(left.most)), all_wide(left.factor));
  return _mm512_subs_epu16(_mm512_loadu_si512(left.before + first), taken);
}

// Sixteen nodes' scores, which are only bounds where doubt is negative.
struct Doubted {
  __m256i score;
  __m256i doubt;
};

// Twice as many.
struct WideDoubted {
  __m512i score;
  __m512i doubt;
};

// Packing interleaves its two vectors.
BERTH_AVX512 inline __m512i in_order(__m512i packed) {
  return _mm512_maskz_permutexvar_epi64(0xff, _mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), packed);
}

BERTH_AVX512 inline void store_bytes(const WideDoubted& low, const WideDoubted& high, uint8_t* to) {
  const __m512i marks = _mm512_packs_epi16(low.doubt, high.doubt) & all_wide(LocalScorer::kAtMost * 0x101);
  _mm512_storeu_si512(to, in_order(_mm512_packus_epi16(low.score, high.score) | marks));
}

BERTH_AVX2 inline void store_bytes(const Doubted& low, const Doubted& high, uint8_t* to) {
  const __m256i marks = _mm256_packs_epi16(low.doubt, high.doubt) & all(LocalScorer::kAtMost * 0x101);
  _mm256_storeu_si256(
      reinterpret_cast<__m256i*>(to),
      _mm256_permute4x64_epi64(_mm256_packus_epi16(low.score, high.score) | marks, 0b11011000));
}

struct MeanLeft {
  BERTH_AVX2 Doubted operator()(__m256i a, __m256i b) const {
    const __m256i fraction_a = a & all(kFractionMask);
    const __m256i fraction_b = b & all(kFractionMask);
    return {_mm256_srli_epi16(_mm256_avg_epu16(a ^ fraction_a, b ^ fraction_b), kFractionBits),
            _mm256_sub_epi16(_mm256_min_epu16(fraction_a, fraction_b), all(slack))};
  }

  BERTH_AVX512 WideDoubted operator()(__m512i a, __m512i b) const {
    const __m512i fraction_a = a & all_wide(kFractionMask);
    const __m512i fraction_b = b & all_wide(kFractionMask);
    return {_mm512_srli_epi16(_mm512_avg_epu16(a ^ fraction_a, b ^ fraction_b), kFractionBits),
            _mm512_sub_epi16(_mm512_min_epu16(fraction_a, fraction_b), all_wide(slack))};
  }

  uint16_t slack;
};

struct Balance {
  BERTH_AVX2 Doubted operator()(__m256i a, __m256i b) const {
    const __m256i more = _mm256_max_epu16(a, b);
    const __m256i plain = _mm256_andnot_si256(_mm256_cmpeq_epi16(more, all(kWholeNode)),
                                              _mm256_sub_epi16(more, _mm256_min_epu16(a, b)));
    const __m256i gap = _mm256_add_epi16(plain, all(rounding.raise));
    return {_mm256_sub_epi16(all(kMaxNodeScore), _mm256_srli_epi16(gap, kGapBits)),
            _mm256_sub_epi16(all(rounding.unsure - 1), gap & all(kGapMask))};
  }

  BERTH_AVX512 WideDoubted operator()(__m512i a, __m512i b) const {
    const __m512i more = _mm512_max_epu16(a, b);
    const __m512i plain = _mm512_maskz_sub_epi16(_mm512_cmpneq_epi16_mask(more, all_wide(kWholeNode)), more,
                                                 _mm512_min_epu16(a, b));
    const __m512i gap = _mm512_add_epi16(plain, all_wide(rounding.raise));
    return {_mm512_sub_epi16(all_wide(kMaxNodeScore), _mm512_srli_epi16(gap, kGapBits)),
            _mm512_sub_epi16(all_wide(rounding.unsure - 1), gap & all_wide(kGapMask))};
  }

  GapRounding rounding;
};

template <bool kScaled, class Score>
BERTH_AVX2 void score_each(const ShareLeft a, const ShareLeft b, const Score score,
                           std::span<uint8_t> scores) {
  for (size_t i = 0; i < scores.size(); i += 32) {
    store_bytes(score(sixteen<kScaled>(a, i), sixteen<kScaled>(b, i)),
                score(sixteen<kScaled>(a, i + 16), sixteen<kScaled>(b, i + 16)), &scores[i]);
  }
}

template <bool kScaled, class Score>
BERTH_AVX512 void score_each_wide(const ShareLeft a, const ShareLeft b, const Score score,
                                  std::span<uint8_t> scores) {
  for (size_t i = 0; i < scores.size(); i += 64) {
    store_bytes(score(thirty_two<kScaled>(a, i), thirty_two<kScaled>(b, i)),
                score(thirty_two<kScaled>(a, i + 32), thirty_two<kScaled>(b, i + 32)), &scores[i]);
  }
}

template <class Score>
void score_pair(const ShareLeft& a, const ShareLeft& b, const Score& score, std::span<uint8_t> scores) {
  const bool is_scaled = a.factor > 1 || b.factor > 1;
  if (has_avx512())
    return is_scaled ? score_each_wide<true>(a, b, score, scores)
                     : score_each_wide<false>(a, b, score, scores);
  is_scaled ? score_each<true>(a, b, score, scores) : score_each<false>(a, b, score, scores);
}

using SharePair = std::array<ShareLeft, 2>;

// MeanLeft plus Balance in fewer steps. With this slack, a doubt is a run of bits that are all zero.
constexpr uint16_t kPlainSlack = slack_for(1);
static_assert(std::has_single_bit(kPlainSlack));

template <bool kAlike>
BERTH_AVX512 void sum_each(const SharePair allocated, const SharePair balanced, uint8_t* sums,
                           std::span<uint64_t> bounds) {
  const __m512i sure_share = all_wide(kFractionMask & -kPlainSlack);
  const __m512i sure_gap = all_wide(kGapMask & -(2 * kPlainSlack));
  const __m512i lower = all_wide(~GapRounding(balanced[0], balanced[1]).raise);
  // The complement of a gap gives its score, less this.
  const __m512i rest = _mm512_set1_epi8(kMaxNodeScore - (UINT16_MAX >> kGapBits));
  for (size_t word = 0; word < bounds.size(); ++word) {
    struct Half {
      __m512i sums;
      __mmask32 sure;
    };
    std::array<Half, 2> halves;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (size_t half = 0; half < halves.size(); ++half) {
      const size_t first = 64 * word + 32 * half;
      const __m512i a = thirty_two<false>(allocated[0], first);
      const __m512i b = thirty_two<false>(allocated[1], first);
      const __m512i c = kAlike ? a : thirty_two<false>(balanced[0], first);
      const __m512i d = kAlike ? b : thirty_two<false>(balanced[1], first);
      const __m512i more = _mm512_max_epu16(c, d);
      const __m512i complement =
          _mm512_mask_sub_epi16(lower, _mm512_cmpneq_epi16_mask(more, all_wide(kWholeNode)),
                                _mm512_add_epi16(_mm512_min_epu16(c, d), lower), more);
      const __mmask32 sure =
          _mm512_mask_test_epi16_mask(_mm512_test_epi16_mask(a, sure_share), b, sure_share);
      halves[half] = {_mm512_add_epi16(MeanLeft{}(a, b).score, _mm512_srli_epi16(complement, kGapBits)),
                      _mm512_mask_test_epi16_mask(sure, complement, sure_gap)};
    }
    _mm512_storeu_si512(sums + 64 * word,
                        _mm512_add_epi8(in_order(_mm512_packus_epi16(halves[0].sums, halves[1].sums)), rest));
    bounds[word] = ~_mm512_kunpackd(halves[1].sure, halves[0].sure);
  }
}

// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

bool try_least_allocated_pair([[maybe_unused]] const ShareLeft& a, [[maybe_unused]] const ShareLeft& b,
                              [[maybe_unused]] std::span<uint8_t> scores) {
#ifdef __x86_64__
  if (has_avx2()) {
    score_pair(a, b, MeanLeft{std::max(a.slack, b.slack)}, scores);
    return true;
  }
#endif
  return false;
}

bool try_sum_of_pairs([[maybe_unused]] std::span<const ShareLeft> allocated,
                      [[maybe_unused]] std::span<const ShareLeft> balanced,
                      [[maybe_unused]] std::span<uint8_t> sums, [[maybe_unused]] NodeSet& bounds) {
#ifdef __x86_64__
  const auto is_plain_pair = [](std::span<const ShareLeft> shares) {
    return shares.size() == 2 && shares[0].factor == 1 && shares[1].factor == 1;
  };
  if (has_avx512() && is_plain_pair(allocated) && is_plain_pair(balanced)) {
    bounds.resize(sums.size());
    const SharePair one{allocated[0], allocated[1]};
    const SharePair other{balanced[0], balanced[1]};
    (one == other ? sum_each<true> : sum_each<false>)(one, other, sums.data(), bounds.words());
    return true;
  }
#endif
  return false;
}

void balanced_pair(const ShareLeft& a, const ShareLeft& b, std::span<uint8_t> scores) {
#ifdef __x86_64__
  if (has_avx2()) return score_pair(a, b, Balance{{a, b}}, scores);
#endif
  balance_portably(a, b, scores);
}

}  // namespace berth::plugins
