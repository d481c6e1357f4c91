// Sets the two nodes of a scoring scenario up so that the other scorers have little or nothing to say.
#pragma once

#include "verify/harness.h"

namespace berth::verify {

// Places a pod on each, so that they have the same share of their cpu in use, and of their memory. A node is
// never filled to the brim for it.
void balance(Harness& harness);

// Places one more pod, the smallest with which the engine's scores are as wanted, unless they are already.
void tilt(Harness& harness, FunctionRef<bool()> is_as_wanted);

}  // namespace berth::verify
