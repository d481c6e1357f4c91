// Kinds that berth does not decode pass as being of no interest. These must not: kubectl refuses them, and
// the pods that were meant would go unjudged.
#pragma once

#include "input/objects.h"

namespace berth::input {

// For an object that is about to be applied.
Result<> check_applied_kind(const InputObject& input);

}  // namespace berth::input
