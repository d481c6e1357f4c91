// The two rules that a pod elsewhere can help to satisfy: required pod affinity, and hard spread constraints.
// The engine says whether a binding breaks one on the state just before it. These say whether it does so on
// every state that the window allows. In doubt they say no.
#pragma once

#include "live/shadow/decision_window.h"

namespace berth::live {

// For both, the window must have seen all pods, and its node must have kept its labels.
bool surely_breaks_affinity(const DecisionWindow& window);
bool surely_breaks_spread(const DecisionWindow& window);

}  // namespace berth::live
