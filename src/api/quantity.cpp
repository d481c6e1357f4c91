#include "api/quantity.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "base/text.h"

namespace berth::api {
namespace {

using Wide = __int128_t;

constexpr Wide power_of_ten(int64_t exponent) {
  Wide power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

constexpr int kPlaces = 9;
constexpr int kMostDigits = 36;
constexpr Wide kUnit = power_of_ten(kPlaces);
constexpr Wide kMilli = kUnit / 1000;
constexpr Wide kLargest = power_of_ten(kMostDigits);
static_assert(kLargest < Wide{1} << 125U, "it must fit its bit-field");
constexpr int64_t kLargestInteger = std::numeric_limits<int64_t>::max();

constexpr std::array<std::string_view, 10> kDecimalSuffixes = {"n", "u", "m", "",  "k",
                                                               "M", "G", "T", "P", "E"};
constexpr std::array<std::string_view, 7> kBinarySuffixes = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

struct Scale {
  Quantity::Format format;
  int64_t tens = 0;
  int64_t kibis = 0;
};

std::optional<Scale> parse_suffix(std::string_view suffix) {
  if (const auto* found = std::ranges::find(kDecimalSuffixes, suffix); found != kDecimalSuffixes.end()) {
    return Scale{Quantity::Format::Decimal, 3 * (found - kDecimalSuffixes.begin()) - kPlaces};
  }
  if (const auto* found = std::ranges::find(kBinarySuffixes, suffix); found != kBinarySuffixes.end()) {
    return Scale{Quantity::Format::Binary, 0, found - kBinarySuffixes.begin()};
  }
  if (!suffix.starts_with('e') && !suffix.starts_with('E')) return std::nullopt;
  const std::optional<int64_t> exponent = parse_integer(suffix.substr(1));
  if (!exponent) return std::nullopt;
  constexpr int64_t kPastAnyText = int64_t{1} << 40;
  return Scale{Quantity::Format::Exponent, std::clamp(*exponent, -kPastAnyText, kPastAnyText)};
}

// Removes and returns the run of these characters that text starts with.
std::string_view take_run(std::string_view& text, std::string_view characters,
                          size_t most = std::string_view::npos) {
  size_t size = 0;
  while (size < std::min(most, text.size()) && std::ranges::find(characters, text[size]) != characters.end())
    ++size;
  const std::string_view run = text.substr(0, size);
  text.remove_prefix(run.size());
  return run;
}

// The API server trims the JSON as it comes, in which a tab or a line break is an escape and stays.
std::string_view without_padding(std::string_view text) {
  for (size_t size = 0; std::exchange(size, text.size()) != text.size();) {
    for (const std::string_view space : {" ", "\u00a0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

// On the digits themselves, so that no place is lost however many there are.
void multiply_by_1024(std::string& digits) {
  int carry = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carry += (*digit - '0') * 1024;
    *digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  if (carry > 0) digits.insert(0, std::to_string(carry));
}

// digits times 10^shift, rounded up.
Wide scaled(std::string_view digits, int64_t shift) {
  take_run(digits, "0");
  if (digits.empty()) return 0;
  const int64_t whole_digits = std::ssize(digits) + shift;
  if (whole_digits > kMostDigits) return kLargest;
  const std::string_view kept = digits.substr(0, std::max<int64_t>(whole_digits, 0));
  Wide value = 0;
  for (const char digit : kept) value = value * 10 + (digit - '0');
  const bool cut = digits.find_first_not_of('0', kept.size()) != std::string_view::npos;
  return value * power_of_ten(shift) + (cut ? 1 : 0);
}

Wide divide_away_from_zero(Wide value, Wide divisor) {
  return (value < 0 ? value - divisor + 1 : value + divisor - 1) / divisor;
}

int64_t saturated(Wide value) {
  return static_cast<int64_t>(std::clamp<Wide>(value, -kLargestInteger, kLargestInteger));
}

}  // namespace

Quantity::Quantity(Wide nanos, Format format)
    : nanos_(std::clamp(nanos, -kLargest, kLargest)), format_(format) {}

Quantity Quantity::of_units(int64_t units, Format format) { return {units * kUnit, format}; }

Quantity Quantity::of_millis(int64_t millis) { return {millis * kMilli, Format::Decimal}; }

Result<Quantity> Quantity::parse(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  const bool empty = (text = without_padding(text)).empty();
  const bool negative = take_run(text, "+-", 1) == "-";
  std::string digits(take_run(text, kDigits));
  const std::string_view fraction = take_run(text, ".", 1).empty() ? "" : take_run(text, kDigits);
  const std::optional<Scale> scale = parse_suffix(text);
  if (empty || !scale) {
    take_run(text, "eEinumkKMGTP");
    take_run(text, "+-", 1);
    take_run(text, kDigits);
    if (!empty && text.empty()) return fail("unable to parse quantity's suffix");
    return fail(
        "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
  }
  digits += fraction;
  // A short whole number loses no place, and cannot overflow, if it is multiplied afterwards.
  constexpr size_t kShort = 9;
  const int64_t later_kibis = fraction.empty() && digits.size() <= kShort ? scale->kibis : 0;
  for (int64_t i = later_kibis; i < scale->kibis; ++i) multiply_by_1024(digits);
  Wide nanos = scaled(digits, kPlaces + scale->tens - std::ssize(fraction)) << (10 * later_kibis);
  if (scale->format == Format::Binary) nanos = std::min(nanos, kLargestInteger * kUnit);
  return Quantity(negative ? -nanos : nanos, scale->format);
}

int64_t Quantity::units() const { return saturated(divide_away_from_zero(nanos(), kUnit)); }

int64_t Quantity::millis() const { return saturated(divide_away_from_zero(nanos(), kMilli)); }

Quantity Quantity::rounded_to_millis() const {
  return {divide_away_from_zero(nanos(), kMilli) * kMilli, format_};
}

std::string Quantity::text() const {
  if (is_zero()) return "0";
  const bool binary = format_ == Format::Binary && nanos() % kUnit == 0 &&
                      (nanos() >= 1024 * kUnit || nanos() <= -1024 * kUnit);
  const Wide base = binary ? 1024 : 1000;
  const size_t steps = binary ? kBinarySuffixes.size() : kDecimalSuffixes.size();
  Wide mantissa = binary ? nanos() / kUnit : nanos();
  size_t step = 0;
  for (; mantissa % base == 0 && (step + 1 < steps || format_ == Format::Exponent); ++step) mantissa /= base;
  if (format_ != Format::Exponent) {
    return fmt::format("{}{}", mantissa, binary ? kBinarySuffixes[step] : kDecimalSuffixes[step]);
  }
  const int exponent = 3 * static_cast<int>(step) - kPlaces;
  return exponent == 0 ? fmt::format("{}", mantissa) : fmt::format("{}e{}", mantissa, exponent);
}

Quantity& Quantity::operator-=(const Quantity& other) {
  return *this += Quantity(-other.nanos(), other.format_);
}

Quantity& Quantity::operator+=(const Quantity& other) {
  return *this = Quantity(nanos() + other.nanos(), is_zero() ? other.format_ : format_);
}

}  // namespace berth::api
