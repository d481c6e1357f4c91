// Which names CEL can spell, and how Kubernetes spells the others.
#pragma once

#include <string>
#include <string_view>

#include "cel/room.h"

namespace berth::cel {

bool is_reserved_word(std::string_view name);

// "__namespace__", "a__dash__b".
std::string escaped_property_name(std::string_view name);

}  // namespace berth::cel
