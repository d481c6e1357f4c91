// From a Policy's names to the same plugins that a profile runs, set to score as Kubernetes 1.9 did.
#pragma once

#include "config/configuration.h"
#include "config/policy/policy.h"

namespace berth::config {

// The Policy that --algorithm-provider stands for.
Policy provider_policy(const std::string& provider, ConfigFindings& findings);

ProfilePlan plan_policy(const Policy& policy, const ConfigFlags& flags, const ConfigContext& context);

}  // namespace berth::config
