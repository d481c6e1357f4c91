// Kubernetes' Quantity.
#include <cmath>

#include "base/text.h"
#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

// Go holds a quantity as digits times a power of ten, and the answers of isInteger() and asApproximateFloat()
// depend on how: 1000m and 1.5Gi are no integers.
struct Amount : Opaque {
  Quantity exact;
  long double digits = 0;
  int64_t scale = 0;
  bool is_big = false;  // its digits are not an int64
  bool is_sum = false;  // add() or sub() gave it, and then it cannot be on the right of ==

  std::optional<bool> equals(const Opaque& other, Meter& /*meter*/) const override {
    const auto& amount = static_cast<const Amount&>(other);
    return amount.is_sum ? std::nullopt : std::optional(std::is_eq(exact <=> amount.exact));
  }
};

constexpr int64_t kNanoScale = -9;

long double ten_to(int64_t exponent) { return std::pow(10.0L, static_cast<long double>(exponent)); }

// text is a spelling of exact.
Amount amount_of(const Quantity& exact, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("+-0"), text.size()));
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const std::string_view suffix = text.substr(number.size());
  const size_t point = std::min(number.find('.'), number.size());
  const std::string_view fraction = number.substr(std::min(point + 1, number.size()));
  const auto whole_digits = std::max<int64_t>(static_cast<int64_t>(point), 1);

  Amount amount;
  amount.exact = exact;
  amount.digits = std::strtold(std::string(number.substr(0, point)).append(fraction).c_str(), nullptr);
  if (exact.is_negative()) amount.digits = -amount.digits;
  if (suffix.ends_with('i')) {
    const auto bits = static_cast<int>(10 * std::string_view(" KMGTPE").find(suffix[0]));
    amount.digits = std::ldexp(amount.digits, bits);
    amount.is_big = !fraction.empty() || whole_digits + bits * 3 / 10 > 14;
  } else {
    if (suffix.size() == 1)
      amount.scale = 3 * static_cast<int64_t>(std::string_view("num kMGTPE").find(suffix[0])) - 9;
    if (suffix.size() > 1)
      amount.scale = std::clamp<int64_t>(parse_integer(suffix.substr(1)).value_or(0), -999, 999);
    amount.is_big = whole_digits + std::ssize(fraction) > 18;
  }
  amount.scale -= std::ssize(fraction);
  if (amount.is_big || amount.scale < kNanoScale) {
    const long double size = std::abs(amount.digits) * ten_to(amount.scale - kNanoScale);
    amount.digits = std::copysign(amount.scale < kNanoScale ? std::ceil(size) : size, amount.digits);
    amount.scale = kNanoScale;
    amount.is_big = true;
  }
  return amount;
}

Val to_quantity(Call& call) {
  call.costs_passes(1);
  const std::string_view text = call[0].text();
  call.meter().work(kStepsPerVisit * (16 + text.size()));
  // Only in JSON may it have spaces around it. An empty text has the same error.
  const bool is_padded = text.find_first_of(" \xa0") != std::string_view::npos;
  const Result<Quantity> parsed = Quantity::parse(is_padded ? "" : text);
  return parsed ? Val::holding(Type::Quantity, amount_of(*parsed, text)) : Val::error(parsed.error().cause);
}

Val is_quantity(Call& call) { return Val::of_bool(!to_quantity(call).is_error()); }

Val quantity_sign(Call& call) {
  const Quantity& exact = call[0].held<Amount>().exact;
  return Val::of_int(exact.is_negative() ? -1 : exact.is_zero() ? 0 : 1);
}

Val as_integer(Call& call) {
  const auto& amount = call[0].held<Amount>();
  const bool is_whole =
      !amount.is_big && amount.scale >= 0 && std::abs(amount.digits) * ten_to(amount.scale) < 0x1p63L;
  return is_whole ? Val::of_int(amount.exact.units()) : Val::error("cannot convert value to integer");
}

Val is_integer(Call& call) { return Val::of_bool(!as_integer(call).is_error()); }

Val as_approximate_float(Call& call) {
  const auto& amount = call[0].held<Amount>();
  const auto power = static_cast<double>(ten_to(std::min<int64_t>(std::abs(amount.scale), 308)));
  const auto digits = static_cast<double>(std::clamp(amount.digits, -1e308L, 1e308L));
  return Val::of_double(digits * (amount.scale < 0 ? 1 / power : power));
}

Val add_or_subtract(Call& call) {
  Amount other;
  if (call[1].type() == Type::Int) {
    other.exact = Quantity::of_units(call[1].integer());
    other.digits = static_cast<long double>(call[1].integer());
  } else {
    other = call[1].held<Amount>();
  }
  Amount total = call[0].held<Amount>();
  if (call.name() == "sub") {
    total.exact -= other.exact;
    other.digits = -other.digits;
  } else {
    total.exact += other.exact;
  }
  if (other.digits != 0) {
    const int64_t scale = total.digits == 0 ? other.scale : std::min(total.scale, other.scale);
    total.digits = total.digits * ten_to(total.scale - scale) + other.digits * ten_to(other.scale - scale);
    total.scale = scale;
  }
  total.is_big = total.is_big || other.is_big || std::abs(total.digits) >= 0x1p63L;
  total.is_sum = true;
  return Val::holding(Type::Quantity, total);
}

Val compare_quantities(Call& call) {
  return comparison_result(call, call[0].held<Amount>().exact <=> call[1].held<Amount>().exact);
}

}  // namespace

Val Val::of_quantity(const Quantity& quantity) {
  return holding(Type::Quantity, amount_of(quantity, quantity.text()));
}

Overloads quantity_functions() {
  using enum Val::Type;
  return {
      {"quantity", kGlobal, {String}, to_quantity},
      {"isQuantity", kGlobal, {String}, is_quantity},
      {"sign", kGlobal, {Quantity}, quantity_sign},
      {"isInteger", kMember, {Quantity}, is_integer},
      {"asInteger", kMember, {Quantity}, as_integer},
      {"asApproximateFloat", kMember, {Quantity}, as_approximate_float},
      {"add", kMember, {Quantity, Quantity}, add_or_subtract},
      {"add", kMember, {Quantity, Int}, add_or_subtract},
      {"sub", kMember, {Quantity, Quantity}, add_or_subtract},
      {"sub", kMember, {Quantity, Int}, add_or_subtract},
      {"compareTo", kMember, {Quantity, Quantity}, compare_quantities},
      {"isLessThan", kMember, {Quantity, Quantity}, compare_quantities},
      {"isGreaterThan", kMember, {Quantity, Quantity}, compare_quantities},
  };
}

}  // namespace berth::cel
