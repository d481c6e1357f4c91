#include "cel/compare.h"

namespace berth::cel {
namespace {

std::optional<double> as_double(const Val& value) {
  if (value.type() == Type::Double) return value.real();
  if (value.type() == Type::Uint) return static_cast<double>(value.natural());
  return value.type() == Type::Int ? std::optional(static_cast<double>(value.integer())) : std::nullopt;
}

// Within a list or a map, cel-go takes what it cannot compare for equal.
bool differ(const Val& a, const Val& b, Meter& meter) { return !equal(a, b, meter).value_or(true); }

bool equal_lists(const Container& a, const Container& b, Meter& meter) {
  if (a.items.size() != b.items.size()) return false;
  for (size_t i = 0; i < a.items.size(); ++i) {
    if (differ(a.items[i], b.items[i], meter) && !(a.merge_keys && contains(a.items, b.items[i], meter)))
      return false;
  }
  return true;
}

bool equal_maps(const Container& a, const Container& b, Meter& meter) {
  return std::ranges::equal(a.entries, b.entries, [&](const Entry& x, const Entry& y) {
    return !differ(x.key, y.key, meter) && !differ(x.value, y.value, meter);
  });
}

std::optional<bool> equal_containers(const Val& a, const Val& b, Meter& meter) {
  if (a.form() == Val::Form::Lazy || b.form() == Val::Form::Lazy) return std::nullopt;
  const Val x = built(a, meter);
  const Val y = built(b, meter);
  return (a.type() == Type::List ? equal_lists : equal_maps)(x.held<Container>(), y.held<Container>(), meter);
}

}  // namespace

std::optional<bool> equal(const Val& a, const Val& b, Meter& meter) {
  meter.work(kStepsPerVisit);
  const Type type = a.type();
  if (a.is_null() || b.is_null()) return type == b.type();
  if (type == Type::String || type == Type::Bytes || type == Type::TypeName) {
    if (type != b.type() || a.text().size() != b.text().size()) return false;
    meter.work(a.text().size() / 8);
    return a.text() == b.text();
  }
  if (is_ordered(a)) return order(a, b, meter) == std::partial_ordering::equivalent;
  if (type >= Type::Quantity) {
    if (type != b.type() || a.is_failure()) return std::nullopt;
    return a.held<Opaque>().equals(b.held<Opaque>(), meter);
  }
  if (type != b.type()) return false;
  if (type != Type::Optional) return equal_containers(a, b, meter);
  return a.has_value() && b.has_value() ? equal(a.value(), b.value(), meter) : a.has_value() == b.has_value();
}

bool contains(std::span<const Val> items, const Val& wanted, Meter& meter) {
  return std::ranges::any_of(items,
                             [&](const Val& item) { return equal(wanted, item, meter).value_or(false); });
}

std::optional<std::partial_ordering> order(const Val& a, const Val& b, Meter& meter) {
  if (const auto x = as_double(a), y = as_double(b); x && y) {
    if (a.type() == Type::Double || b.type() == Type::Double) return *x <=> *y;
    return widened(a) <=> widened(b);
  }
  if (a.type() != b.type() || !is_ordered(a)) return std::nullopt;
  if (a.type() == Type::Timestamp) {
    const auto& x = a.held<Timestamp>();
    const auto& y = b.held<Timestamp>();
    return std::pair(x.seconds, x.nanos) <=> std::pair(y.seconds, y.nanos);
  }
  if (a.type() == Type::Bool || a.type() == Type::Duration) return a.integer() <=> b.integer();
  meter.work(std::min(a.text().size(), b.text().size()) / 8);
  return a.text() <=> b.text();
}

}  // namespace berth::cel
