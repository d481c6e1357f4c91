// Compares the binding that is next to be applied with berth's own decision.
#pragma once

#include "engine/engine.h"
#include "live/shadow/observed_cluster.h"
#include "records/shadow_findings.h"

namespace berth::live {

struct BindingVerdict {
  ShadowVerdict verdict = ShadowVerdict::Agreed;
  ShadowDoubt doubt = ShadowDoubt::PodOrder;  // if it is unsure
  NodeVerdict bound;
  NodeVerdict preferred;
};

struct BindingComparison {
  ObservedCluster& observed;
  // Of the pod's profile, on that cluster.
  Engine& engine;
  Duration max_lag;
  // Whether an extender had a say, which we cannot ask.
  bool extended = false;
};

// On the state just before the binding. Any verdict but Agreed and Unsure still needs confirming.
BindingVerdict first_verdict(const BindingComparison& comparison);
// For how long after the binding the watches must have run before that can be done.
Duration time_to_confirm(const BindingVerdict& first, Duration max_lag);
// It stands if nothing that the scheduler may have believed would explain it. Otherwise it is Unsure.
BindingVerdict confirm_verdict(const BindingComparison& comparison, BindingVerdict first);

}  // namespace berth::live
