// One entry of a KubeSchedulerConfiguration's "profiles".
#pragma once

#include "config/context.h"
#include "config/plan.h"

namespace berth::config {

enum class ConfigVersion : uint8_t { V1, Beta };

// percentage is the top level's, for a profile that has none of its own.
ProfilePlan read_profile(Fields& f, ConfigVersion version, int32_t percentage, const ConfigContext& context);

// percentageOfNodesToScore, with a notice if it asks for sampling.
int32_t read_percentage(Fields& f, int32_t fallback, const ConfigContext& context);

}  // namespace berth::config
