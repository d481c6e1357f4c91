#include "api/int_or_percent.h"

#include <utility>

#include "api/decode/fields.h"
#include "base/text.h"

namespace berth::api {
namespace {

int32_t scaled(const IntOrPercent& amount, int32_t total, int64_t rounding) {
  if (!amount.percent) return amount.value;
  const int64_t share = (int64_t{amount.value} * total + rounding) / 100;
  return static_cast<int32_t>(std::clamp<int64_t>(share, 0, INT32_MAX));
}

}  // namespace

int32_t IntOrPercent::rounded_up(int32_t total) const { return scaled(*this, total, 99); }

int32_t IntOrPercent::rounded_down(int32_t total) const { return scaled(*this, total, 0); }

std::string IntOrPercent::text() const { return std::to_string(value) + (percent ? "%" : ""); }

void read(const Field& field, IntOrPercent& out) {
  out.percent = field.tree.kind() == Value::Kind::String;
  if (!out.percent) return read(field, out.value);
  const std::string_view text = field.tree.text();
  const std::optional<int64_t> number =
      text.ends_with('%') ? parse_integer(text.substr(0, text.size() - 1)) : std::nullopt;
  if (!number || !std::in_range<int32_t>(*number))
    return field.refuse("expected a whole number, or a percentage such as 25%");
  out.value = static_cast<int32_t>(*number);
}

}  // namespace berth::api
