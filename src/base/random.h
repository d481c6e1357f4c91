// A seeded random source (SplitMix64) that gives the same numbers on every platform. Not for secrets.
#pragma once

#include <cstdint>

namespace berth::base {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
  }

  // In [0, bound), uniform to within bound / 2^64.
  uint64_t below(uint64_t bound) {
    return static_cast<uint64_t>(static_cast<__uint128_t>(next()) * bound >> 64);
  }

  // In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

}  // namespace berth::base
