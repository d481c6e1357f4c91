// The value of --feature-gates. It is parsed before anything asks which plugins there are.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/features.h"
#include "config/findings.h"

namespace berth::config {

// Each flag is "A=true,B=false". The last setting of a gate counts.
Features parse_feature_gates(std::span<const std::string> flags, ConfigFindings& findings);

// The gates of the features that are on.
std::vector<std::string> gates_switched_on(const Features& features);

}  // namespace berth::config
