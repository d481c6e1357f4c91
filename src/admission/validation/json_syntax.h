// For fields whose text must itself be JSON.
#pragma once

#include <string>

#include "admission/room.h"

namespace berth::admission {

// Whether Go can read it into a map, which it also can null.
bool is_json_object(const std::string& text);

}  // namespace berth::admission
