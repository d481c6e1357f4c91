// Kubernetes' rules for the characters of names. Only the last function minds their length.
#pragma once

#include "api/room.h"

#include <string_view>

namespace berth::api {

constexpr size_t kLongestLabel = 63;

bool is_dns_label(std::string_view text);
bool is_dns_subdomain(std::string_view text);
// A label's value, or the part of its key after the slash.
bool is_name_part(std::string_view text);
// A label key or a resource name: such a part, after an optional "dns.name/".
bool is_qualified_name(std::string_view text);

}  // namespace berth::api
