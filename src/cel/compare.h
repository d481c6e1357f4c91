// Equality and order of values.
#pragma once

#include <compare>

#include "cel/containers.h"

namespace berth::cel {

// What a Val of type Timestamp holds.
struct Timestamp {
  int64_t seconds = 0;  // since 1970
  int32_t nanos = 0;
  int32_t offset = 0;  // in seconds east of UTC, as it was written
};

// What a Val of one of Kubernetes' types holds is derived from this, and from nothing else.
struct Opaque {
  Opaque() = default;
  Opaque(const Opaque&) = default;
  Opaque& operator=(const Opaque&) = default;
  virtual ~Opaque() = default;
  // other is of the same type.
  virtual std::optional<bool> equals(const Opaque& other, Meter& meter) const = 0;
};

// Nothing is "no such overload", which Kubernetes' types say of a value of another type.
std::optional<bool> equal(const Val& a, const Val& b, Meter& meter);
bool contains(std::span<const Val> items, const Val& wanted, Meter& meter);

inline bool is_ordered(const Val& value) {
  return value.type() >= Type::Bool && value.type() <= Type::Timestamp;
}
// Nothing if the types have no order between them.
std::optional<std::partial_ordering> order(const Val& a, const Val& b, Meter& meter);

}  // namespace berth::cel
