// Kubernetes' rules for names.
#pragma once

#include <string_view>

namespace berth {

// A label key or a resource name: up to 63 letters, digits and inner "-_.", after an optional "dns.name/".
bool is_qualified_name(std::string_view name);

}  // namespace berth
