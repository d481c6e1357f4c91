// The API server's rules for names and other text, with its words for what breaks them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/room.h"

namespace berth::api {

using TextFaults = std::vector<std::string>;

TextFaults dns_label_faults(std::string_view text);
// It starts with a letter.
TextFaults dns_1035_label_faults(std::string_view text);
TextFaults dns_subdomain_faults(std::string_view text);
// A label's key, or a resource's name.
TextFaults qualified_name_faults(std::string_view text);
TextFaults label_value_faults(std::string_view text);

// A prefix of a name may end in a dash. This is the name that the API server checks in its place.
std::string as_name_prefix(std::string_view prefix);

// OpenAPI's formats.
bool is_uuid(std::string_view text);
// Not empty, and on one line.
bool is_strict_base64(std::string_view text);
bool is_date(std::string_view text);
bool is_date_time(std::string_view text);

// Line breaks are passed over.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace berth::api
