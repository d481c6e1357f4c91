// Repeated trials on two balanced nodes, built so that luck cannot pass them.
//
// Which node is right is decided afresh for each pod by a coin, and shows only in the field that the plugin
// reads. So a scheduler without the plugin is right half the time, whatever else it prefers and whatever it
// remembers. A pass takes kTellingTrials in a row within one of at most kMostAttempts attempts.
#pragma once

#include "verify/harness.h"

namespace berth::verify {

inline constexpr int kTellingTrials = 15;
inline constexpr int kMostAttempts = 16;
inline constexpr double kChanceOfLuck = double{kMostAttempts} / (1 << kTellingTrials);
static_assert(kChanceOfLuck < 1.0 / 1000);

// pod_for gives a pod that the plugin steers to the first node and away from the second.
void expect_preference(Harness& harness, FunctionRef<TestPod(const ArenaNode&, const ArenaNode&)> pod_for);

// For a plugin that can only ever favour one of the nodes, and by little. The coin chooses between a pod that
// it steers and a control that it does not. A trial tells when the pod goes to the other node: only a control
// may.
void expect_tie_break(Harness& harness, const TestPod& steered, const TestPod& control,
                      const ArenaNode& favoured, const ArenaNode& other);

// The other scorers are made to favour one node, and controls that all go there prove it. Then pods, each
// deleted before the next is created, must come to be shared between the nodes.
void expect_sharing(Harness& harness, const TestPod& pod, const TestPod& control);

}  // namespace berth::verify
