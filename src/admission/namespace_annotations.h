// The annotations of a Namespace that admission reads.
#pragma once

#include "admission/room.h"

#include <array>
#include <string_view>

namespace berth::admission {

inline constexpr std::string_view kPodNodeSelectorAnnotation = "scheduler.alpha.kubernetes.io/node-selector";
inline constexpr std::string_view kDefaultTolerationsAnnotation =
    "scheduler.alpha.kubernetes.io/defaultTolerations";
inline constexpr std::string_view kAllowedTolerationsAnnotation =
    "scheduler.alpha.kubernetes.io/tolerationsWhitelist";
inline constexpr std::string_view kProjectSelectorAnnotation = "openshift.io/node-selector";
inline constexpr std::string_view kUidRangeAnnotation = "openshift.io/sa.scc.uid-range";
inline constexpr std::string_view kOverrideAnnotation =
    "quota.openshift.io/cluster-resource-override-enabled";

// A snapshot keeps these, and those that a ClusterResourceQuota selects by.
inline constexpr std::array kNamespaceAnnotations = {
    kPodNodeSelectorAnnotation, kDefaultTolerationsAnnotation, kAllowedTolerationsAnnotation,
    kProjectSelectorAnnotation, kUidRangeAnnotation,           kOverrideAnnotation};

}  // namespace berth::admission
