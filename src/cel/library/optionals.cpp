// The functions of optionals. or(), orValue() and the macros are lazy, and so are the evaluator's.
#include <fmt/core.h>

#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

bool is_zero_value(const Val& value, Meter& meter) {
  constexpr int64_t kYearOne = -62135596800;
  switch (value.type()) {
    case Type::Double:
      return value.real() == 0;
    case Type::String:
    case Type::Bytes:
      return value.text().empty();
    case Type::Timestamp:
      return value.held<Timestamp>().seconds == kYearOne && value.held<Timestamp>().nanos == 0;
    case Type::List:
    case Type::Map:
      return value.form() != Val::Form::Lazy && size_of(value, meter) == 0;
    default:
      return value.type() <= Type::Duration && value.integer() == 0;
  }
}

Val optional_of(Call& call) { return Val::of_optional(call[0]); }
Val optional_none(Call& /*call*/) { return Val::of_optional({}); }
Val optional_of_non_zero(Call& call) {
  return is_zero_value(call[0], call.meter()) ? optional_none(call) : optional_of(call);
}

Val has_value(Call& call) { return Val::of_bool(call[0].has_value()); }
Val value_of(Call& call) {
  return call[0].has_value() ? call[0].value() : Val::error("optional.none() dereference");
}

Val first_or_last(Call& call) {
  const std::span<const Val> items = items_of(call[0]);
  if (items.empty()) return optional_none(call);
  return Val::of_optional(call.name() == "first" ? items.front() : items.back());
}

Val unwrap(Call& call) {
  const std::span<const Val> items = items_of(call[0]);
  if (!items.empty() && items[0].type() != Type::Optional) return call.mismatch();
  call.meter().work(sizeof(Container) + items.size() * sizeof(Val));
  std::vector<Val> values;
  for (const Val& item : items) {
    if (item.type() != Type::Optional)
      return Val::error(fmt::format("value {} is not optional", plain_text(item)));
    if (item.has_value()) values.push_back(item.value());
  }
  return Val::of_list(std::move(values));
}

}  // namespace

Overloads optional_functions() {
  using enum Val::Type;
  return {
      {"optional.of", kGlobal, {Any}, optional_of},
      {"optional.ofNonZeroValue", kGlobal, {Any}, optional_of_non_zero},
      {"optional.none", kGlobal, {}, optional_none},
      {"optional.unwrap", kGlobal, {List}, unwrap},
      {"unwrapOpt", kMember, {List}, unwrap},
      {"hasValue", kMember, {Optional}, has_value},
      {"value", kMember, {Optional}, value_of},
      {"first", kMember, {List}, first_or_last},
      {"last", kMember, {List}, first_or_last},
  };
}

}  // namespace berth::cel
