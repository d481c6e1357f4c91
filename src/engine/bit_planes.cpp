#include "engine/bit_planes.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/vectorize.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace berth {
namespace {

constexpr size_t kByteBits = 8;

// Fills each word with one bit of 64 bytes.
void gather_bit_portably(const uint8_t* bytes, int bit, std::span<uint64_t> words) {
  for (uint64_t& word : words) {
    word = 0;
    for (size_t i = 0; i < Bitset::kWordBits; ++i) word |= static_cast<uint64_t>((*bytes++ >> bit) & 1U) << i;
  }
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void gather_bit_avx2(const uint8_t* bytes, int bit, std::span<uint64_t> words) {
  const auto* chunk = reinterpret_cast<const __m256i*>(bytes);
  const __m128i to_top = _mm_cvtsi32_si128(7 - bit);
#pragma GCC unroll 4
  for (uint64_t& word : words) {
    const auto low =
        static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_sll_epi64(_mm256_loadu_si256(chunk++), to_top)));
    const auto high =
        static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_sll_epi64(_mm256_loadu_si256(chunk++), to_top)));
    word = uint64_t{high} << 32U | low;
  }
}

// All eight bits in one pass.
[[gnu::target("avx2")]] void gather_byte_avx2(std::span<const uint8_t> bytes, NodeSet* planes) {
  std::array<char*, kByteBits> halves{};
  for (size_t bit = 0; bit < kByteBits; ++bit)
    halves[bit] = reinterpret_cast<char*>(planes[bit].words().data());
  for (size_t i = 0; i < bytes.size() / kByteBits; i += sizeof(int)) {
    __m256i chunk = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&bytes[i * kByteBits]));
#pragma GCC unroll 8
    for (size_t bit = 1; bit <= kByteBits; ++bit) {
      const int top_bits = _mm256_movemask_epi8(chunk);
      std::memcpy(halves[kByteBits - bit] + i, &top_bits, sizeof(int));
      chunk = _mm256_slli_epi64(chunk, 1);
    }
  }
}
#endif

}  // namespace

void gather_bit(std::span<const uint8_t> bytes, int bit, NodeSet& nodes) {
  nodes.resize(bytes.size());
#ifdef __x86_64__
  if (has_avx2()) return gather_bit_avx2(bytes.data(), bit, nodes.words());
#endif
  gather_bit_portably(bytes.data(), bit, nodes.words());
}

void BitPlanes::resize(size_t nodes, uint64_t largest) {
  planes_.resize(std::max<size_t>(std::bit_width(largest), 1));
  for (NodeSet& plane : planes_) plane.resize(nodes);
}

size_t BitPlanes::bytes() const { return (planes_.size() + kByteBits - 1) / kByteBits; }

void BitPlanes::assign_byte(size_t byte, std::span<const uint8_t> values) {
  if (byte == 0) low_bytes_.assign(values.begin(), values.end());
#ifdef __x86_64__
  if (has_avx2() && (byte + 1) * kByteBits <= planes_.size())
    return gather_byte_avx2(values, &planes_[byte * kByteBits]);
#endif
  for (size_t bit = 0; bit < kByteBits && byte * kByteBits + bit < planes_.size(); ++bit) {
    gather_bit(values, static_cast<int>(bit), planes_[byte * kByteBits + bit]);
  }
}

void BitPlanes::set(std::span<const NodeId> nodes, std::span<const uint64_t> values) {
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeId node = nodes[i];
    const auto low = static_cast<uint8_t>(values[i]);
    for (unsigned differing = std::exchange(low_bytes_[node], low) ^ low; differing != 0;
         differing &= differing - 1)
      planes_[std::countr_zero(differing)].flip(node);
    for (size_t bit = kByteBits; bit < planes_.size(); ++bit)
      planes_[bit].set(node, (values[i] >> bit & 1U) != 0);
  }
}

uint64_t BitPlanes::keep_highest(NodeSet& nodes, NodeSet& scratch) const {
  uint64_t highest = 0;
  for (size_t bit = planes_.size(); bit-- > 0;) {
    if (!scratch.assign_common(nodes, planes_[bit])) continue;
    std::swap(nodes, scratch);
    highest |= uint64_t{1} << bit;
  }
  return highest;
}

}  // namespace berth
