// What was probably meant by a value that Kubernetes refuses. Each function gives "; " and advice, or
// nothing.
#pragma once

#include "api/room.h"

#include <string>
#include <string_view>

namespace berth::api {

// For text that still holds {{ }}, {% %} or ${ }.
std::string_view remedy_for_placeholder(std::string_view text);
// For 512mb, 0,5 or 2 cores.
std::string remedy_for_quantity(std::string_view text);

}  // namespace berth::api
