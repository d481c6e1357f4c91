#include "config/policy/policy_names.h"

#include <array>

namespace berth::config {
namespace {

using Type = VolumeSource::Type;
using Conditions = NodeConditionsArgs;

template <bool Conditions::* kCheck>
void only(PluginArgs& args) {
  args.of<NodeConditionsArgs>() = {false, false, false, false};
  args.of<NodeConditionsArgs>().*kCheck = true;
}

template <Type kType>
void only(PluginArgs& args) {
  std::erase_if(args.of<InTreeVolumeLimitsArgs>().limits,
                [](const auto& limit) { return limit.type != kType; });
}

void most_requested(PluginArgs& args) {
  args.of<NodeResourcesFitArgs>().strategy = NodeResourcesFitArgs::Strategy::MostAllocated;
}

void falling_ratio(PluginArgs& args) {
  args.of<NodeResourcesFitArgs>().strategy = NodeResourcesFitArgs::Strategy::RequestedToCapacityRatio;
  args.of<NodeResourcesFitArgs>().shape = {{0, 10}, {100, 0}};
}

void services_only(PluginArgs& args) { args.of<SelectorSpreadArgs>().services_only = true; }

constexpr auto kPredicates = std::to_array<PolicyName>({
    {"PodFitsResources", "NodeResourcesFit"},
    {"HostName", "NodeName"},
    {"PodFitsHostPorts", "NodePorts"},
    {"PodFitsPorts", "NodePorts"},
    {"MatchNodeSelector", "NodeAffinity"},
    {"GeneralPredicates", "NodeResourcesFit NodeName NodePorts NodeAffinity", 1},
    {"PodToleratesNodeTaints", "TaintToleration", 1},
    {"CheckNodeCondition", "NodeConditions", 1, only<&Conditions::health>},
    {"CheckNodeMemoryPressure", "NodeConditions", 1, only<&Conditions::memory_pressure>},
    {"CheckNodeDiskPressure", "NodeConditions", 1, only<&Conditions::disk_pressure>},
    {"NoDiskConflict", "VolumeRestrictions", 1},
    {"NoVolumeZoneConflict", "VolumeZone", 1},
    {"MaxEBSVolumeCount", "InTreeVolumeLimits", 1, only<Type::AwsEbs>},
    {"MaxGCEPDVolumeCount", "InTreeVolumeLimits", 1, only<Type::GcePd>},
    {"MaxAzureDiskVolumeCount", "InTreeVolumeLimits", 1, only<Type::AzureDisk>},
    {"CheckVolumeBinding", "VolumeBinding", 1},
    {"MatchInterPodAffinity", "InterPodAffinity", 1},
    // From other releases than 1.9.
    {"NoVolumeNodeConflict", "VolumeBinding"},
    {"CheckNodePIDPressure", "NodeConditions", 0, only<&Conditions::pid_pressure>},
    {"CheckNodeUnschedulable", "NodeUnschedulable"},
    {"MaxCSIVolumeCountPred", "NodeVolumeLimits"},
    {"MaxCinderVolumeCount", "InTreeVolumeLimits", 0, only<Type::Cinder>},
    {"EvenPodsSpread", "PodTopologySpread"},
});

constexpr auto kPriorities = std::to_array<PolicyName>({
    {"SelectorSpreadPriority", "SelectorSpread", 1},
    {"ServiceSpreadingPriority", "SelectorSpread", 0, services_only},
    {"InterPodAffinityPriority", "InterPodAffinity", 1},
    {"LeastRequestedPriority", "NodeResourcesFit", 1},
    {"MostRequestedPriority", "NodeResourcesFit", 0, most_requested},
    {"BalancedResourceAllocation", "NodeResourcesBalancedAllocation", 1},
    {"NodePreferAvoidPodsPriority", "NodePreferAvoidPods", 10000},
    {"NodeAffinityPriority", "NodeAffinity", 1},
    {"TaintTolerationPriority", "TaintToleration", 1},
    {"ImageLocalityPriority", "ImageLocality"},
    {"EqualPriority", "EqualPriority"},
    {"ResourceLimitsPriority", "NodeResourceLimits"},
    // From later releases.
    {"RequestedToCapacityRatioPriority", "NodeResourcesFit", 0, falling_ratio},
    {"EvenPodsSpreadPriority", "PodTopologySpread"},
});

}  // namespace

std::span<const PolicyName> policy_predicates() { return kPredicates; }
std::span<const PolicyName> policy_priorities() { return kPriorities; }

}  // namespace berth::config
