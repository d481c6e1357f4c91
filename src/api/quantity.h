// Kubernetes' amounts, such as 250m or 1.5Gi: exact decimals with nine places.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "api/room.h"
#include "base/error.h"

namespace berth::api {

class [[gnu::packed, gnu::aligned(8)]] Quantity {
 public:
  enum class Format : uint8_t { Decimal, Binary, Exponent };

  Quantity() = default;
  static Quantity of_units(int64_t units, Format format = Format::Decimal);
  static Quantity of_millis(int64_t millis);
  // Errors are worded as the API server's. Values past 10^27 saturate.
  static Result<Quantity> parse(std::string_view text);

  // Both round away from zero, and saturate.
  int64_t units() const;
  int64_t millis() const;
  // What API defaulting makes of a value in a resource list.
  Quantity rounded_to_millis() const;

  bool is_zero() const { return nanos_ == 0; }
  bool is_negative() const { return nanos_ < 0; }
  Format format() const { return format_; }
  // The canonical spelling.
  std::string text() const;

  Quantity& operator+=(const Quantity& other);
  Quantity& operator-=(const Quantity& other);
  // Order is by value alone, while == also needs the same format, so that equal quantities print alike.
  std::weak_ordering operator<=>(const Quantity& other) const { return nanos() <=> other.nanos(); }
  bool operator==(const Quantity&) const = default;
  uint64_t hash() const { return static_cast<uint64_t>(nanos_); }

 private:
  Quantity(__int128_t nanos, Format format);
  __int128_t nanos() const { return nanos_; }

  // Packed, which halves each entry of a resource list.
  __int128_t nanos_ : 126 = 0;
  Format format_ : 2 = Format::Decimal;
};

}  // namespace berth::api
