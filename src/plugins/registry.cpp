#include "plugins/registry.h"

#include <array>

#include "engine/plugin.h"

namespace berth {
namespace {

constexpr auto kPlugins = std::to_array<PluginInfo>({
    {.name = "SchedulingGates", .also_at = points(Point::PreEnqueue)},
    {.name = "PrioritySort", .also_at = points(Point::QueueSort)},
    {.name = "NodeUnschedulable", .filter = node_unschedulable_filter},
    {.name = "NodeName", .filter = node_name_filter},
    {.name = "TaintToleration",
     .filter = taint_toleration_filter,
     .normalized_scorer = taint_toleration_scorer,
     .weight = 3,
     .also_at = points(Point::PreScore)},
    {.name = "NodeAffinity",
     .filter = node_affinity_filter,
     .normalized_scorer = node_affinity_scorer,
     .weight = 2,
     .also_at = points(Point::PreFilter, Point::PreScore)},
    {.name = "NodePorts", .filter = node_ports_filter, .also_at = points(Point::PreFilter)},
    {.name = "NodeResourcesFit",
     .filter = node_resources_fit_filter,
     .local_scorer = node_resources_fit_scorer,
     .also_at = points(Point::PreFilter, Point::PreScore)},
    {.name = "VolumeRestrictions", .filter = volume_restrictions_filter, .also_at = points(Point::PreFilter)},
    {.name = "NodeVolumeLimits", .filter = node_volume_limits_filter, .also_at = points(Point::PreFilter)},
    {.name = "VolumeBinding",
     .filter = volume_binding_filter,
     .also_at = points(Point::PreFilter, Point::PreScore, Point::Score, Point::Reserve, Point::PreBind)},
    {.name = "VolumeZone", .filter = volume_zone_filter, .also_at = points(Point::PreFilter)},
    {.name = "PodTopologySpread",
     .filter = pod_topology_spread_filter,
     .normalized_scorer = pod_topology_spread_scorer,
     .weight = 2,
     .also_at = points(Point::PreFilter, Point::PreScore)},
    {.name = "InterPodAffinity",
     .filter = inter_pod_affinity_filter,
     .normalized_scorer = inter_pod_affinity_scorer,
     .weight = 2,
     .also_at = points(Point::PreFilter, Point::PreScore)},
    {.name = "DynamicResources",
     .filter = dynamic_resources_filter,
     .also_at =
         points(Point::PreEnqueue, Point::PreFilter, Point::PostFilter, Point::Reserve, Point::PreBind)},
    {.name = "DefaultPreemption", .also_at = points(Point::PreEnqueue, Point::PostFilter)},
    {.name = "NodeResourcesBalancedAllocation",
     .local_scorer = node_resources_balanced_allocation_scorer,
     .also_at = points(Point::PreScore)},
    {.name = "ImageLocality", .normalized_scorer = image_locality_scorer},
    {.name = "PodDensity",
     .local_scorer = pod_density_scorer,
     .also_at = points(Point::PreScore),
     .stock = false},
    {.name = "DefaultBinder", .also_at = points(Point::Bind)},

    // Those that kube-scheduler has dropped.
    {.name = "NodeConditions", .filter = node_conditions_filter, .by_default = false},
    {.name = "InTreeVolumeLimits", .filter = in_tree_volume_limits_filter, .by_default = false},
    {.name = "NodeLabel",
     .filter = node_label_filter,
     .normalized_scorer = node_label_scorer,
     .by_default = false},
    {.name = "ServiceAffinity",
     .filter = service_affinity_filter,
     .normalized_scorer = service_affinity_scorer,
     .by_default = false,
     .also_at = points(Point::PreFilter)},
    {.name = "SelectorSpread",
     .normalized_scorer = selector_spread_scorer,
     .by_default = false,
     .also_at = points(Point::PreScore)},
    {.name = "NodePreferAvoidPods", .normalized_scorer = node_prefer_avoid_pods_scorer, .by_default = false},
    {.name = "NodeResourceLimits",
     .local_scorer = node_resource_limits_scorer,
     .by_default = false,
     .gate = "ResourceLimitsPriorityFunction",
     .also_at = points(Point::PreScore)},
    {.name = "EqualPriority", .normalized_scorer = equal_priority_scorer, .by_default = false},
});

template <class Plugin>
Profile::Factory<Plugin> bound(std::unique_ptr<Plugin> (*make)(const Cluster&, const PluginArgs&),
                               const PluginArgs& args) {
  if (make == nullptr) return nullptr;
  return [make, args](const Cluster& cluster) { return make(cluster, args); };
}

}  // namespace

std::span<const PluginInfo> all_plugins() { return kPlugins; }

const PluginInfo* find_plugin(std::string_view name) {
  const auto* plugin = std::ranges::find(kPlugins, name, &PluginInfo::name);
  return plugin == kPlugins.end() ? nullptr : plugin;
}

void add_filter(Profile& profile, const PluginInfo& plugin, const PluginArgs& args) {
  profile.filters.push_back({std::string(plugin.name), bound(plugin.filter, args)});
}

void add_scorer(Profile& profile, const PluginInfo& plugin, const PluginArgs& args, int64_t weight) {
  profile.scorers.push_back({std::string(plugin.name), weight, bound(plugin.local_scorer, args),
                             bound(plugin.normalized_scorer, args)});
}

Profile default_profile(const PluginArgs& args) {
  Profile profile;
  for (const PluginInfo& plugin : kPlugins) {
    if (plugin.by_default && plugin.filter != nullptr) add_filter(profile, plugin, args);
    if (plugin.by_default && plugin.scores()) add_scorer(profile, plugin, args, plugin.weight);
  }
  return profile;
}

}  // namespace berth
