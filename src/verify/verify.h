// Carries a plan out on the live cluster, and then removes all that it added, also after a signal.
#pragma once

#include "verify/plan.h"
#include "verify/run_lock.h"

namespace berth::verify {

// An error if it could not begin.
Result<Verification> run_scenarios(const VerifyPlan& plan, const Narrator& narrate);

}  // namespace berth::verify
