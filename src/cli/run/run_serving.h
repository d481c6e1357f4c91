#pragma once

#include "cli/run/run_flags.h"
#include "live/serving/serving.h"

namespace berth::cli {

// For a --secure-port that is not 0.
Result<ServingOptions> serving_options(const RunFlags& flags);

}  // namespace berth::cli
