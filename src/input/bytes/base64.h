// Base64, as kubeconfigs and YAML's !!binary have it.
#pragma once

#include "input/room.h"

#include <optional>
#include <string>
#include <string_view>

namespace berth::input {

std::string encode_base64(std::string_view bytes);
// Line breaks are ignored.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace berth::input
