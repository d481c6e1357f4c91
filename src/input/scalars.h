// What kubectl takes a scalar to mean. It reads YAML 1.1 and converts it to JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/document.h"

namespace berth {

struct Scalar {
  Value::Kind kind;
  std::string text;  // as Value::text() gives it
};

// The null, boolean or number that an unquoted YAML scalar stands for; nothing if it is a string.
std::optional<Scalar> resolve_plain_scalar(std::string_view text);

// .inf and .nan, which JSON cannot hold.
bool is_non_finite_scalar(std::string_view text);

// The shortest JSON for a finite number. Whole numbers have no fraction: 3.0 is "3".
std::string json_number(double number);

}  // namespace berth
