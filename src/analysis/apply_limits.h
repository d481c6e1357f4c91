// A few bytes of a manifest can ask for more pods than any cluster has. docs/limits.md lists these limits.
#pragma once

#include <span>

#include "analysis/manifest.h"

namespace berth {

// An error names the first manifest that goes past one.
Result<> check_apply_limits(std::span<const Manifest> manifests);

}  // namespace berth
