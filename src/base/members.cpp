#include "base/members.h"

#include <algorithm>

namespace berth::base {

Members::Members(Value map) {
  if (!map.is_map()) return;
  for (const Value member : map) members_.push_back(member);
  std::ranges::sort(members_, [](Value a, Value b) {
    return a.key() != b.key() ? a.key() < b.key() : a.slot() > b.slot();
  });
  const auto repeats = std::ranges::unique(members_, {}, &Value::key);
  members_.erase(repeats.begin(), repeats.end());
}

std::optional<Value> Members::find(std::string_view key) const {
  const auto found = std::ranges::lower_bound(members_, key, {}, &Value::key);
  return found != members_.end() && found->key() == key ? std::optional(*found) : std::nullopt;
}

bool same_value(Value a, Value b) {
  if (a.kind() != b.kind()) return false;
  if (a.is_map()) {
    const Members left(a);
    const Members right(b);
    return std::ranges::all_of(left, [&](Value each) { return same_value(each, right[each.key()]); }) &&
           std::ranges::all_of(right, [&](Value each) { return each.is_null() || left.find(each.key()); });
  }
  auto other = b.begin();
  for (const Value item : a) {
    if (other == b.end() || !same_value(item, *other)) return false;
    ++other;
  }
  return other == b.end() && a.text() == b.text();
}

}  // namespace berth::base
