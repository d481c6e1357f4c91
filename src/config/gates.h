// The value of --feature-gates. It is parsed before anything asks which plugins there are.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "api/features.h"
#include "config/findings.h"

namespace berth::config {

// Each flag is "A=true,B=false", and the last setting of a gate counts. Distributions give every component
// their whole list, with gates of their own, so a gate that bears on nothing in berth is passed over.
std::vector<GateSetting> parse_feature_gates(std::span<const std::string> flags, ConfigFindings& findings);

}  // namespace berth::config
