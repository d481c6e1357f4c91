// Trees side by side: a map's members by key, and whether two values are the same.
#pragma once

#include <vector>

#include "base/document.h"

namespace berth::base {

// Of duplicate keys it has the last. Anything but a map has none.
class Members {
 public:
  explicit Members(Value map);

  // Also a member that is null is there.
  std::optional<Value> find(std::string_view key) const;
  Value operator[](std::string_view key) const { return find(key).value_or(Value()); }
  // In the order of their keys.
  auto begin() const { return members_.begin(); }
  auto end() const { return members_.end(); }
  bool empty() const { return members_.empty(); }

 private:
  std::vector<Value> members_;
};

// The order of keys does not count, and a member that is null counts as absent.
bool same_value(Value a, Value b);

}  // namespace berth::base
