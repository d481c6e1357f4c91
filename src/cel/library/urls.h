// What others need of Go's URLs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cel/room.h"

namespace berth::cel {

// Go's words for why it is neither an absolute URL nor an absolute path.
std::optional<std::string> request_uri_fault(std::string_view text);

}  // namespace berth::cel
