// Evaluates expressions over a pod, as a policy would.
#pragma once

#include "cel/program.h"
#include "support/rooms.h"

namespace berth {

// object is the pod, oldObject is null, and authorizer is unknown.
cel::Environment policy_environment();
Evaluation evaluate_on_pod(std::string_view expression, int64_t cost_limit = kCostLimit);
// The value as CEL writes it, or "error: ", "unknown: " or "refused: " and the cause.
std::string shown(const Val& value);
std::string outcome(std::string_view expression);
std::string repeated(std::string_view text, int times);

}  // namespace berth
