// Arithmetic, relations, `in` and size(). They are the commonest calls, so each chooses by type for itself.
#include <fmt/core.h>

#include <limits>

#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

bool has_text(const Val& value) { return value.type() == Type::String || value.type() == Type::Bytes; }
bool is_time(const Val& value) { return value.type() == Type::Duration || value.type() == Type::Timestamp; }

// For a first operand that never has this operator. cel-go names it, unless the type has methods of its own.
Val lacks_operator(const Call& call) {
  if (call[0].type() == Type::String || is_time(call[0])) return no_such_overload();
  return Val::error(fmt::format("no such overload: {}", call.name()));
}

// size(), and 1 for what has none.
uint64_t extent_of(const Val& value, Meter& meter) {
  if (value.has_value()) return extent_of(value.value(), meter);
  if (value.type() == Type::Bytes) return value.text().size();
  if (value.type() == Type::String) {
    meter.work(value.text().size() / 4);
    return count_code_points(value.text());
  }
  const bool is_container = value.type() == Type::List || value.type() == Type::Map;
  return is_container && value.form() != Val::Form::Lazy ? size_of(value, meter) : 1;
}

uint64_t comparison_cost(const Call& call) {
  if (call[0].type() == Type::String && call[1].type() == Type::String)
    return pass_cost(extent_of(call[call[0].text().size() < call[1].text().size() ? 0 : 1], call.meter()));
  if (call[0].is_null() || call[1].is_null()) return 1;
  return pass_cost(std::min(extent_of(call[0], call.meter()), extent_of(call[1], call.meter())));
}

// An int, a uint or a duration.
Val narrowed(Type type, __int128_t number) {
  if (type == Type::Uint) {
    const bool fits = number >= 0 && number <= std::numeric_limits<uint64_t>::max();
    return fits ? Val::of_uint(static_cast<uint64_t>(number)) : Val::error("unsigned integer overflow");
  }
  const auto narrow = static_cast<int64_t>(number);
  if (narrow != number) return Val::error("integer overflow");
  return type == Type::Int ? Val::of_int(narrow) : Val::of_duration(narrow);
}

bool same_keys(const Val& a, const Val& b, std::span<const std::string> keys, Meter& meter) {
  if (keys.empty()) return equal(a, b, meter).value_or(false);
  return a.type() == Type::Map && b.type() == Type::Map &&
         std::ranges::all_of(keys, [&](std::string_view name) {
           const Val key = Val::of_borrowed(Type::String, name);
           return equal(find_member(a, key, Fallback::Ignored, meter).value_or(Val()),
                        find_member(b, key, Fallback::Ignored, meter).value_or(Val()), meter)
               .value_or(false);
         });
}

Val concatenate_lists(const Val& first, std::span<const Val> second, Meter& meter) {
  const auto& list = first.held<Container>();
  meter.work(sizeof(Container) + (list.items.size() + second.size()) * sizeof(Val));
  std::vector<Val> items;
  items.reserve(list.items.size() + second.size());
  items = list.items;
  if (!list.merge_keys) {
    items.insert(items.end(), second.begin(), second.end());
    return Val::of_list(std::move(items));
  }
  for (const Val& item : second) {
    const auto same = std::ranges::find_if(
        items, [&](const Val& each) { return same_keys(each, item, *list.merge_keys, meter); });
    (same == items.end() ? items.emplace_back() : *same) = item;
  }
  return Val::of_unordered_list(std::move(items), *list.merge_keys);
}

Val add(Call& call) {
  const Val& a = call[0];
  const Val& b = call[1];
  if (is_number(a) || is_time(a)) return add_scalars(a, b);
  if (!has_text(a) && a.type() != Type::List) return lacks_operator(call);
  if (a.type() != b.type()) return no_such_overload();
  Meter& meter = call.meter();
  if (a.type() == Type::List) return concatenate_lists(built(a, meter), items_of(built(b, meter)), meter);
  call.costs(pass_cost(extent_of(a, meter) + extent_of(b, meter)));
  meter.work(sizeof(std::string) + a.text().size() + b.text().size());
  std::string text;
  text.reserve(a.text().size() + b.text().size());
  text.append(a.text()).append(b.text());
  return Val::of_text(a.type(), std::move(text));
}

Val subtract(Call& call) {
  const Val& a = call[0];
  const Val& b = call[1];
  if (!is_number(a) && !is_time(a)) return lacks_operator(call);
  if (a.type() == Type::Timestamp && b.type() == Type::Duration)
    return shift_timestamp(a.held<Timestamp>(), -widened(b));
  if (a.type() != b.type()) return no_such_overload();
  if (a.type() == Type::Double) return Val::of_double(a.real() - b.real());
  if (a.type() != Type::Timestamp) return narrowed(a.type(), widened(a) - widened(b));
  const auto& later = a.held<Timestamp>();
  const auto& earlier = b.held<Timestamp>();
  return narrowed(Type::Duration, __int128_t{later.seconds - earlier.seconds} * 1'000'000'000 +
                                      (later.nanos - earlier.nanos));
}

Val multiply(Call& call) {
  if (!is_number(call[0])) return lacks_operator(call);
  if (call[0].type() != call[1].type()) return no_such_overload();
  if (call[0].type() == Type::Double) return Val::of_double(call[0].real() * call[1].real());
  // A product of uints that wraps is negative, and so does not fit.
  return narrowed(call[0].type(), static_cast<__int128_t>(static_cast<__uint128_t>(widened(call[0])) *
                                                          static_cast<__uint128_t>(widened(call[1]))));
}

Val divide(Call& call) {
  if (!is_number(call[0])) return lacks_operator(call);
  if (call[0].type() != call[1].type()) return no_such_overload();
  if (call[0].type() == Type::Double) return Val::of_double(call[0].real() / call[1].real());
  if (call[1].integer() == 0) return Val::error("division by zero");
  return narrowed(call[0].type(), widened(call[0]) / widened(call[1]));
}

Val modulo(Call& call) {
  if (call[0].type() != Type::Int && call[0].type() != Type::Uint) return lacks_operator(call);
  if (call[0].type() != call[1].type()) return no_such_overload();
  if (call[1].integer() == 0) return Val::error("modulus by zero");
  if (Val quotient = divide(call); quotient.is_error()) return quotient;
  return narrowed(call[0].type(), widened(call[0]) % widened(call[1]));
}

Val logical_not(Call& call) {
  return call[0].type() == Type::Bool ? Val::of_bool(call[0].integer() == 0) : no_such_overload();
}

Val negate(Call& call) {
  const Type type = call[0].type();
  if (type == Type::Double) return Val::of_double(-call[0].real());
  if (type == Type::Int || type == Type::Duration) return narrowed(type, -widened(call[0]));
  return type == Type::Bool ? no_such_overload() : lacks_operator(call);
}

template <bool (*kHolds)(std::partial_ordering)>
Val relate(Call& call) {
  if (!is_ordered(call[0])) return lacks_operator(call);
  if (has_text(call[0])) call.costs(comparison_cost(call));
  const std::optional<std::partial_ordering> found = order(call[0], call[1], call.meter());
  if (!found) return no_such_overload();
  if (*found == std::partial_ordering::unordered) return Val::error("NaN values cannot be ordered");
  return Val::of_bool(kHolds(*found));
}

bool is_less(std::partial_ordering found) { return found < 0; }
bool is_at_most(std::partial_ordering found) { return found <= 0; }
bool is_greater(std::partial_ordering found) { return found > 0; }
bool is_at_least(std::partial_ordering found) { return found >= 0; }

Val equals(Call& call) {
  call.costs(comparison_cost(call));
  const std::optional<bool> same = equal(call[0], call[1], call.meter());
  return same ? Val::of_bool(*same) : no_such_overload();
}

Val not_equals(Call& call) { return Val::of_bool(!equals(call).as_bool().value_or(false)); }

Val is_in(Call& call) {
  if (call[1].type() == Type::Map) {
    const std::optional<Val> found = find_member(call[1], call[0], Fallback::Ignored, call.meter());
    return found && found->is_failure() ? *found : Val::of_bool(found.has_value());
  }
  if (call[1].type() != Type::List) return no_such_overload();
  const Val list = built(call[1], call.meter());
  call.costs(items_of(list).size());
  return Val::of_bool(contains(items_of(list), call[0], call.meter()));
}

Val size_function(Call& call) {
  if (!has_text(call[0]) && call[0].type() != Type::List && call[0].type() != Type::Map)
    return lacks_operator(call);
  if (call[0].form() == Val::Form::Lazy) return built(call[0], call.meter());
  return Val::of_int(static_cast<int64_t>(extent_of(call[0], call.meter())));
}

}  // namespace

Val add_scalars(const Val& a, const Val& b) {
  if (a.type() == Type::Duration && b.type() == Type::Timestamp) return add_scalars(b, a);
  if (a.type() == Type::Timestamp)
    return b.type() == Type::Duration ? shift_timestamp(a.held<Timestamp>(), b.integer())
                                      : no_such_overload();
  if (a.type() != b.type()) return no_such_overload();
  return a.type() == Type::Double ? Val::of_double(a.real() + b.real())
                                  : narrowed(a.type(), widened(a) + widened(b));
}

Overloads operator_functions() {
  using enum Val::Type;
  return {
      {"_+_", kGlobal, {Any, Any}, add},
      {"_-_", kGlobal, {Any, Any}, subtract},
      {"_*_", kGlobal, {Any, Any}, multiply},
      {"_/_", kGlobal, {Any, Any}, divide},
      {"_%_", kGlobal, {Any, Any}, modulo},
      {"-_", kGlobal, {Any}, negate},
      {"!_", kGlobal, {Any}, logical_not},
      {"_<_", kGlobal, {Any, Any}, relate<is_less>},
      {"_<=_", kGlobal, {Any, Any}, relate<is_at_most>},
      {"_>_", kGlobal, {Any, Any}, relate<is_greater>},
      {"_>=_", kGlobal, {Any, Any}, relate<is_at_least>},
      {"_==_", kGlobal, {Any, Any}, equals},
      {"_!=_", kGlobal, {Any, Any}, not_equals},
      {"@in", kGlobal, {Any, Any}, is_in},
      {"size", kGlobal, {Any}, size_function},
      {"size", kMember, {Any}, size_function},
  };
}

}  // namespace berth::cel
