// The input is a quantity. Its value must be the one that floating point gives, and survive printing.
#include <cmath>
#include <cstdlib>
#include <limits>

#include "api/quantity.h"
#include "fuzz/fuzz.h"

namespace berth {
namespace {

long double estimate(std::string_view text) {
  std::string copy(text);
  std::erase_if(copy, [](char c) { return c == ' ' || static_cast<signed char>(c) < 0; });
  const size_t digits = std::min(copy.find_first_not_of("+-.0123456789"), copy.size());
  const std::string suffix = copy.substr(digits);
  const long double number = std::strtold(copy.substr(0, digits).c_str(), nullptr);
  if (suffix.empty()) return number;
  if (suffix.ends_with('i')) return number * std::pow(1024.0L, std::string_view(" KMGTPE").find(suffix[0]));
  if (suffix.size() > 1) return std::strtold(copy.c_str(), nullptr);
  return number * std::pow(1000.0L, std::string_view("num kMGTPE").find(suffix[0])) / 1e9L;
}

// Rounding is away from zero, and what is too large saturates.
bool rounds_to(long double exact, int64_t found) {
  const long double size = std::min<long double>(std::abs(exact), std::numeric_limits<int64_t>::max());
  const long double rounded = exact < 0 || found < 0 ? -found : found;
  return rounded >= size * (1 - 1e-17L) && rounded <= size * (1 + 1e-17L) + 1;
}

}  // namespace

void fuzz(std::string_view input) {
  const Result<Quantity> parsed = Quantity::parse(input);
  if (!parsed) return;
  const Quantity quantity = *parsed;
  require(rounds_to(estimate(input), quantity.units()), "the units are right");
  require(rounds_to(estimate(input) * 1000, quantity.millis()), "the thousandths are right");
  require(quantity.rounded_to_millis().millis() == quantity.millis(), "defaulting keeps the thousandths");

  const Result<Quantity> again = Quantity::parse(quantity.text());
  require(again && std::is_eq(*again <=> quantity), "the canonical text has the same value");

  Quantity sum = quantity;
  sum += quantity;
  require(quantity.is_negative() ? sum <= quantity : sum >= quantity, "a sum does not overflow");
  sum = quantity;
  require((sum -= quantity).is_zero(), "a quantity less itself is zero");
}

}  // namespace berth
