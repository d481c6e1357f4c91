#include "base/packed_text.h"

#include <array>
#include <bit>
#include <optional>

namespace berth::base {
namespace {

static_assert(std::endian::native == std::endian::little, "the last byte is the top one");

using TwoWords = std::array<uint64_t, 2>;
using SixteenBytes = std::array<char, sizeof(TwoWords)>;

constexpr std::string_view kUuidLayout = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
constexpr std::string_view kUuidDigits = "0123456789abcdef";
constexpr size_t kDigitsInWord = 16;

// For each byte, its value as a digit, or a larger one.
constexpr auto kDigitValues = [] {
  std::array<uint8_t, 256> values{};
  for (size_t byte = 0; byte < values.size(); ++byte)
    values[byte] = static_cast<uint8_t>(kUuidDigits.find(static_cast<char>(byte)));
  return values;
}();

// That of RFC 9562, which every API server makes.
bool has_uuid_variant(uint64_t high) { return high >> 62U == 2; }

std::optional<TwoWords> parse_uuid(std::string_view text) {
  if (text.size() != kUuidLayout.size()) return std::nullopt;
  TwoWords words{};
  for (size_t i = 0, digits = 0; i < kUuidLayout.size(); ++i) {
    const uint8_t digit = kDigitValues[static_cast<uint8_t>(text[i])];
    if (kUuidLayout[i] == '-' ? text[i] != '-' : digit >= kUuidDigits.size()) return std::nullopt;
    if (kUuidLayout[i] == '-') continue;
    uint64_t& word = words[digits++ / kDigitsInWord];
    word = word << 4U | digit;
  }
  return has_uuid_variant(words[1]) ? std::optional(words) : std::nullopt;
}

std::string uuid_text(TwoWords words) {
  std::string text(kUuidLayout);
  size_t digits = 0;
  for (char& each : text) {
    if (each == '-') continue;
    uint64_t& word = words[digits++ / kDigitsInWord];
    word = std::rotl(word, 4);
    each = kUuidDigits[word % kUuidDigits.size()];
  }
  return text;
}

}  // namespace

// NOLINTBEGIN(cppcoreguidelines-pro-type-union-access)
void PackedText::pack(std::string_view text) {
  std::optional<TwoWords> words = parse_uuid(text);
  if (text.size() <= kMostBytes) {
    SixteenBytes bytes{};
    text.copy(bytes.data(), kMostBytes);
    bytes.back() = static_cast<char>(text.size());
    words = std::bit_cast<TwoWords>(bytes);
  }
  if (words) {
    low_ = (*words)[0];
  } else {
    new (&symbol_) Symbol(text);
  }
  high_ = words ? (*words)[1] : kSymbol;
}

std::string PackedText::str() const {
  if (is_symbol()) return symbol_.str();
  if (has_uuid_variant(high_)) return uuid_text({low_, high_});
  const auto bytes = std::bit_cast<SixteenBytes>(TwoWords{low_, high_});
  return {bytes.data(), static_cast<size_t>(bytes.back())};
}
// NOLINTEND(cppcoreguidelines-pro-type-union-access)

}  // namespace berth::base
