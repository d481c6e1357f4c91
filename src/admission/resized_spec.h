// Pods that differ only in what their containers ask for, as those of batch jobs and vertical autoscalers do.
#pragma once

#include "admission/chain.h"

namespace berth::admission {

// What admit_spec() would make of the pod, from what it made of another that is alike in all else. Nothing if
// their specs differ in more than amounts, if these bear on any step but validation, or if they are not
// valid.
std::optional<SpecAdmission> admit_resized(const Cluster& cluster, const AdmissionSettings& settings,
                                           const NewPod& pod, const PodSpec& other,
                                           const SpecAdmission& of_other);

}  // namespace berth::admission
