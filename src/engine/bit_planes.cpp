#include "engine/bit_planes.h"

#include <algorithm>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace berth {
namespace {

constexpr size_t kByteBits = 8;
using Bytes = std::span<const uint8_t, Bitset::kWordBits>;

uint64_t bit_of_each(Bytes bytes, int bit) {
  uint64_t word = 0;
#ifdef __SSE2__
  for (size_t i = 0; i < bytes.size(); i += sizeof(__m128i)) {
    const __m128i chunk = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&bytes[i]));
    word |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_slli_epi64(chunk, 7 - bit))) << i;
  }
#else
  for (size_t i = 0; i < bytes.size(); ++i) word |= static_cast<uint64_t>((bytes[i] >> bit) & 1U) << i;
#endif
  return word;
}

}  // namespace

void BitPlanes::resize(size_t nodes, uint64_t largest) {
  planes_.resize(std::bit_width(largest));
  for (NodeSet& plane : planes_) plane.resize(nodes);
}

size_t BitPlanes::bytes() const { return (planes_.size() + kByteBits - 1) / kByteBits; }

void BitPlanes::assign_byte(size_t byte, std::span<const uint8_t> values) {
  for (size_t bit = 0; bit < kByteBits && byte * kByteBits + bit < planes_.size(); ++bit) {
    const std::span<uint64_t> words = planes_[byte * kByteBits + bit].words();
    for (size_t word = 0; word < words.size(); ++word) {
      words[word] =
          bit_of_each(Bytes(&values[word * Bitset::kWordBits], Bitset::kWordBits), static_cast<int>(bit));
    }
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
