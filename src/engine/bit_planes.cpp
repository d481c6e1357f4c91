#include "engine/bit_planes.h"

#include <algorithm>
#include <array>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/vectorize.h"

namespace berth {
namespace {

constexpr size_t kByteBits = 8;
using Bytes = std::array<uint8_t, Bitset::kWordBits>;

BERTH_VECTORIZED Bytes byte_of_each(const uint64_t* values, size_t shift) {
  Bytes bytes;
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(values[i] >> shift);
  return bytes;
}

uint64_t bit_of_each(const Bytes& bytes, int bit) {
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

void BitPlanes::assign(std::span<const uint64_t> values, uint64_t largest) {
  planes_.resize(std::bit_width(largest));
  for (NodeSet& plane : planes_) plane.resize(values.size());
  for (size_t first = 0; first < planes_.size(); first += kByteBits) {
    const auto bits = static_cast<int>(std::min(kByteBits, planes_.size() - first));
    for (size_t word = 0; word < values.size() / Bitset::kWordBits; ++word) {
      const Bytes bytes = byte_of_each(&values[word * Bitset::kWordBits], first);
      for (int bit = 0; bit < bits; ++bit) planes_[first + bit].words()[word] = bit_of_each(bytes, bit);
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
