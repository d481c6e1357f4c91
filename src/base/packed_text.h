// Text in two words, for a uid or a resource version. A UUID, or up to 15 bytes, needs no more memory. Any
// other text is a Symbol.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/hash.h"
#include "base/symbol.h"

namespace berth::base {

// Invariant: a text has one form only, so equal texts have equal words.
// NOLINTBEGIN(cppcoreguidelines-pro-type-union-access)
class PackedText {
 public:
  static constexpr size_t kMostBytes = 15;

  PackedText() : low_(0) {}
  template <std::convertible_to<std::string_view> Text>
  PackedText(const Text& text) : PackedText() {  // NOLINT(google-explicit-constructor)
    pack(text);
  }
  PackedText(const PackedText& other) : PackedText() { copy(other); }
  PackedText(PackedText&& other) noexcept : PackedText() { copy(other); }
  PackedText& operator=(const PackedText& other) {
    if (this != &other) copy(other);
    return *this;
  }
  PackedText& operator=(PackedText&& other) noexcept { return *this = std::as_const(other); }
  ~PackedText() { drop_symbol(); }

  std::string str() const;
  bool empty() const { return high_ == 0; }
  uint64_t hash() const { return is_symbol() ? symbol_.hash() : mix(mix(0, low_), high_); }

  bool operator==(const PackedText& other) const {
    return high_ == other.high_ && (is_symbol() ? symbol_ == other.symbol_ : low_ == other.low_);
  }
  bool operator==(const Symbol& other) const { return *this == PackedText(other.view()); }

 private:
  // The top byte of high_ tells the form. It is the number of bytes, or this, or a UUID's variant.
  static constexpr uint64_t kSymbol = uint64_t{0x40} << 56U;

  bool is_symbol() const { return high_ == kSymbol; }
  void pack(std::string_view text);

  void drop_symbol() {
    if (is_symbol()) [[unlikely]]
      symbol_.~Symbol();
  }

  void copy(const PackedText& other) noexcept {
    drop_symbol();
    high_ = other.high_;
    if (is_symbol()) [[unlikely]] {
      new (&symbol_) Symbol(other.symbol_);
    } else {
      low_ = other.low_;
    }
  }

  union {
    uint64_t low_;
    Symbol symbol_;
  };
  uint64_t high_ = 0;
};
// NOLINTEND(cppcoreguidelines-pro-type-union-access)

}  // namespace berth::base
