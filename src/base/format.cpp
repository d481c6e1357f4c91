// fmt/core.h only declares the formatter that Symbol's is built on. This spares every other file
// fmt/format.h.
#include <fmt/format.h>

template fmt::appender fmt::formatter<fmt::string_view>::format(const fmt::string_view&,
                                                                fmt::format_context&) const;
