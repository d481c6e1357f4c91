// fmt, taught to print a Symbol and a PackedText.
#pragma once

#include <fmt/format.h>

#include "base/packed_text.h"
#include "base/symbol.h"

template <>
struct fmt::formatter<berth::base::Symbol> : fmt::formatter<fmt::string_view> {
  auto format(const berth::base::Symbol& symbol, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(symbol.view(), context);
  }
};

template <>
struct fmt::formatter<berth::base::PackedText> : fmt::formatter<fmt::string_view> {
  auto format(const berth::base::PackedText& text, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(text.str(), context);
  }
};
