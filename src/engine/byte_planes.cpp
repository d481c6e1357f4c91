#include "engine/byte_planes.h"

#include <algorithm>
#include <array>

#include "base/vectorize.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace berth::engine {
namespace {

constexpr size_t kByteBits = 8;
constexpr uint8_t kTopBit = 0x80;

uint8_t keep_highest_portably(const uint8_t* bytes, NodeSet& nodes) {
  uint8_t highest = 0;
  for (const NodeId node : nodes) highest = std::max(highest, bytes[node]);
  for (const NodeId node : nodes) nodes.set(node, bytes[node] == highest);
  return highest;
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)

BERTH_AVX2 inline __m256i thirty_two(const uint8_t* bytes) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
}

BERTH_AVX2 inline uint64_t top_bits(__m256i low, __m256i high) {
  return uint64_t{static_cast<uint32_t>(_mm256_movemask_epi8(high))} << 32U |
         static_cast<uint32_t>(_mm256_movemask_epi8(low));
}

// One pass: the highest so far seldom rises, and what was found before its last rise is dropped at the end.
BERTH_AVX2 uint8_t keep_highest_avx2(const uint8_t* bytes, std::span<uint64_t> nodes) {
  uint8_t highest = 0;
  __m256i level = _mm256_setzero_si256();
  size_t last_rise = 0;
  for (size_t word = 0; word < nodes.size(); ++word, bytes += Bitset::kWordBits) {
    const __m256i low = thirty_two(bytes);
    const __m256i high = thirty_two(bytes + 32);
    const __m256i excess = _mm256_subs_epu8(_mm256_max_epu8(low, high), level);
    while (_mm256_testz_si256(excess, excess) == 0) {
      const uint64_t above = nodes[word] & ~top_bits(_mm256_cmpeq_epi8(_mm256_min_epu8(low, level), low),
                                                     _mm256_cmpeq_epi8(_mm256_min_epu8(high, level), high));
      if (above == 0) break;
      highest = bytes[std::countr_zero(above)];
      level = _mm256_set1_epi8(static_cast<char>(highest));
      last_rise = word;
    }
    nodes[word] &= top_bits(_mm256_cmpeq_epi8(low, level), _mm256_cmpeq_epi8(high, level));
  }
  std::fill_n(nodes.begin(), last_rise, 0);
  return highest;
}

BERTH_AVX2 void gather_top_bits_avx2(const uint8_t* bytes, std::span<uint64_t> words) {
  for (uint64_t& word : words) {
    word = top_bits(thirty_two(bytes), thirty_two(bytes + 32));
    bytes += Bitset::kWordBits;
  }
}

// Returns the bits that either had.
BERTH_AVX2 inline __m256i add_thirty_two(uint8_t* sums, const uint8_t* more) {
  const __m256i a = thirty_two(sums);
  const __m256i b = thirty_two(more);
  const __m256i rest = _mm256_set1_epi8(kTopBit - 1);
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(sums), _mm256_add_epi8(a & rest, b & rest));
  return a | b;
}

BERTH_AVX2 void add_unmarked_avx2(uint8_t* sums, const uint8_t* more, std::span<uint64_t> words) {
  for (uint64_t& word : words) {
    word = top_bits(add_thirty_two(sums, more), add_thirty_two(sums + 32, more + 32));
    sums += Bitset::kWordBits;
    more += Bitset::kWordBits;
  }
}

BERTH_AVX512 uint8_t keep_highest_avx512(const uint8_t* bytes, std::span<uint64_t> nodes) {
  // Two chains, since each step waits for the one before.
  __m512i most = _mm512_maskz_loadu_epi8(nodes.front(), bytes);
  __m512i other = most;
  for (size_t word = nodes.size() % 2; word < nodes.size(); word += 2) {
    const uint8_t* first = bytes + word * Bitset::kWordBits;
    most = _mm512_mask_max_epu8(most, nodes[word], most, _mm512_loadu_si512(first));
    other =
        _mm512_mask_max_epu8(other, nodes[word + 1], other, _mm512_loadu_si512(first + Bitset::kWordBits));
  }
  most = _mm512_max_epu8(most, other);
  std::array<uint8_t, sizeof(most)> lanes{};
  _mm512_storeu_si512(lanes.data(), most);
  uint8_t highest = 0;
  for (const uint8_t lane : lanes) highest = std::max(highest, lane);
  const __m512i level = _mm512_set1_epi8(static_cast<char>(highest));
  for (uint64_t& word : nodes) {
    word = _mm512_mask_cmpeq_epi8_mask(word, _mm512_loadu_si512(bytes), level);
    bytes += Bitset::kWordBits;
  }
  return highest;
}

BERTH_AVX512 void add_unmarked_avx512(uint8_t* sums, const uint8_t* more, std::span<uint64_t> words) {
  const __m512i rest = _mm512_set1_epi8(kTopBit - 1);
  for (uint64_t& word : words) {
    const __m512i a = _mm512_loadu_si512(sums);
    const __m512i b = _mm512_loadu_si512(more);
    _mm512_storeu_si512(sums, _mm512_add_epi8(a & rest, b & rest));
    word = _mm512_movepi8_mask(a | b);
    sums += Bitset::kWordBits;
    more += Bitset::kWordBits;
  }
}

// NOLINTEND(portability-simd-intrinsics)
#endif

uint8_t keep_highest_byte(const uint8_t* bytes, NodeSet& nodes) {
#ifdef __x86_64__
  if (has_avx512() && nodes.size() > 0) return keep_highest_avx512(bytes, nodes.words());
  if (has_avx2()) return keep_highest_avx2(bytes, nodes.words());
#endif
  return keep_highest_portably(bytes, nodes);
}

}  // namespace

void BytePlanes::resize(size_t nodes, uint64_t largest) {
  planes_.resize(std::max<size_t>((std::bit_width(largest) + kByteBits - 1) / kByteBits, 1));
  for (std::vector<uint8_t>& plane : planes_) plane.resize(nodes);
}

void BytePlanes::set(std::span<const NodeId> nodes, std::span<const uint64_t> values) {
  for (size_t byte = 0; byte < planes_.size(); ++byte) {
    uint8_t* plane = planes_[byte].data();
    for (size_t i = 0; i < nodes.size(); ++i)
      plane[nodes[i]] = static_cast<uint8_t>(values[i] >> (kByteBits * byte));
  }
}

uint64_t BytePlanes::keep_highest(NodeSet& nodes) const {
  uint64_t highest = 0;
  for (size_t byte = planes_.size(); byte-- > 0;)
    highest = highest << kByteBits | keep_highest_byte(planes_[byte].data(), nodes);
  return highest;
}

void gather_top_bits(std::span<const uint8_t> bytes, NodeSet& nodes) {
  nodes.resize(bytes.size());
#ifdef __x86_64__
  if (has_avx2()) return gather_top_bits_avx2(bytes.data(), nodes.words());
#endif
  for (size_t node = 0; node < bytes.size(); ++node) nodes.set(node, bytes[node] >= kTopBit);
}

void add_unmarked(std::span<uint8_t> sums, std::span<const uint8_t> more, NodeSet& marked) {
  marked.resize(sums.size());
#ifdef __x86_64__
  if (has_avx512()) return add_unmarked_avx512(sums.data(), more.data(), marked.words());
  if (has_avx2()) return add_unmarked_avx2(sums.data(), more.data(), marked.words());
#endif
  for (size_t node = 0; node < sums.size(); ++node) {
    marked.set(node, (sums[node] | more[node]) >= kTopBit);
    sums[node] = sums[node] % kTopBit + more[node] % kTopBit;
  }
}

}  // namespace berth::engine
