// Hashes by content, never by address, so that a map's order is the same in every run.
#pragma once

#include <boost/pfr/core.hpp>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace berth::base {

constexpr uint64_t mix(uint64_t seed, uint64_t value) {
  const __uint128_t product =
      static_cast<__uint128_t>(seed ^ value ^ 0xa0761d6478bd642fULL) * 0x9e3779b97f4a7c15ULL;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

uint64_t hash_text(std::string_view text);

// Takes numbers, text, anything with hash(), and optionals, pairs, ranges and plain structs of those.
template <class T>
uint64_t hash_of(const T& value) {
  static_assert(!std::is_pointer_v<T> || std::is_convertible_v<T, std::string_view>,
                "an address is no content");
  if constexpr (requires { value.hash(); }) {
    return value.hash();
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return mix(0, static_cast<uint64_t>(value));
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    return hash_text(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value.has_value() ? mix(1, hash_of(*value)) : 0;
  } else if constexpr (requires { value.second; }) {
    return mix(mix(0, hash_of(value.first)), hash_of(value.second));
  } else if constexpr (requires { value.begin(); }) {
    uint64_t seed = 0;
    for (const auto& item : value) seed = mix(seed, hash_of(item));
    return seed;
  } else {
    uint64_t seed = 0;
    boost::pfr::for_each_field(value, [&seed](const auto& field) { seed = mix(seed, hash_of(field)); });
    return seed;
  }
}

struct Hash {
  using is_avalanching = void;

  template <class T>
  uint64_t operator()(const T& value) const {
    return hash_of(value);
  }
};

}  // namespace berth::base
