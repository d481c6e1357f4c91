// fmt, taught to print a Symbol.
#pragma once

#include <fmt/format.h>

#include "base/symbol.h"

template <>
struct fmt::formatter<berth::Symbol> : fmt::formatter<fmt::string_view> {
  auto format(const berth::Symbol& symbol, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(symbol.view(), context);
  }
};
