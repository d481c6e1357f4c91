#pragma once

#include "api/selector.h"
#include "base/error.h"

namespace berth::api {

// kubectl's notation: "a=b,c!=d,e in (f,g),h notin (i),j,!k,l>1". Blank text selects everything.
Result<Selector> parse_selector(std::string_view text);

}  // namespace berth::api
