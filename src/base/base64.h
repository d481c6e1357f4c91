// Base64, as Secrets, kubeconfigs and YAML's !!binary have it.
#pragma once

#include "base/room.h"

#include <optional>
#include <string>
#include <string_view>

namespace berth::base {

std::string encode_base64(std::string_view bytes);
// Line breaks are ignored.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace berth::base
