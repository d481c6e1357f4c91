// The scheduler's and the kubelets' side of an apply.
#pragma once

#include "analysis/schedulers.h"
#include "analysis/stage.h"

namespace berth {

// Gives a node to each untried pod that fits one, also to the replacements of the pods that they evict.
// Returns how many it tried.
int64_t place_waiting(Stage& stage, Schedulers& schedulers);

}  // namespace berth
