#include "engine/bit_planes.h"

#include <algorithm>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace berth {
namespace {

constexpr size_t kByteBits = 8;

// Fills each word with one bit of 64 bytes.
void gather_bit(const uint8_t* bytes, int bit, std::span<uint64_t> words) {
  for (uint64_t& word : words) {
    word = 0;
    for (size_t i = 0; i < Bitset::kWordBits; ++i) word |= static_cast<uint64_t>((*bytes++ >> bit) & 1U) << i;
  }
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void gather_bit_avx2(const uint8_t* bytes, int bit, std::span<uint64_t> words) {
  const auto* chunk = reinterpret_cast<const __m256i*>(bytes);
  const __m128i to_top = _mm_cvtsi32_si128(7 - bit);
  for (uint64_t& word : words) {
    const auto low =
        static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_sll_epi64(_mm256_loadu_si256(chunk++), to_top)));
    const auto high =
        static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_sll_epi64(_mm256_loadu_si256(chunk++), to_top)));
    word = uint64_t{high} << 32U | low;
  }
}
#endif

auto* quickest_gather() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return gather_bit_avx2;
#endif
  return gather_bit;
}

}  // namespace

void BitPlanes::resize(size_t nodes, uint64_t largest) {
  planes_.resize(std::bit_width(largest));
  for (NodeSet& plane : planes_) plane.resize(nodes);
}

size_t BitPlanes::bytes() const { return (planes_.size() + kByteBits - 1) / kByteBits; }

void BitPlanes::assign_byte(size_t byte, std::span<const uint8_t> values) {
  for (size_t bit = 0; bit < kByteBits && byte * kByteBits + bit < planes_.size(); ++bit) {
    quickest_gather()(values.data(), static_cast<int>(bit), planes_[byte * kByteBits + bit].words());
  }
}

void BitPlanes::set(NodeId node, uint64_t value) {
  for (NodeSet& plane : planes_) {
    plane.set(node, (value & 1U) != 0);
    value >>= 1U;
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
