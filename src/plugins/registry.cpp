#include "plugins/registry.h"

#include <array>

#include "engine/plugin.h"

namespace berth::plugins {

// Each is in the file of its name, or in framework_plugins.cpp.
PluginInfo default_binder_plugin();
PluginInfo default_preemption_plugin();
PluginInfo device_packing_plugin();
PluginInfo dynamic_resources_plugin();
PluginInfo equal_priority_plugin();
PluginInfo image_locality_plugin();
PluginInfo in_tree_volume_limits_plugin();
PluginInfo inter_pod_affinity_plugin();
PluginInfo node_affinity_plugin();
PluginInfo node_conditions_plugin();
PluginInfo node_declared_features_plugin();
PluginInfo node_label_plugin();
PluginInfo node_name_plugin();
PluginInfo node_ports_plugin();
PluginInfo node_prefer_avoid_pods_plugin();
PluginInfo node_resource_limits_plugin();
PluginInfo node_resources_balanced_allocation_plugin();
PluginInfo node_resources_fit_plugin();
PluginInfo node_unschedulable_plugin();
PluginInfo node_volume_limits_plugin();
PluginInfo pod_density_plugin();
PluginInfo pod_topology_spread_plugin();
PluginInfo priority_sort_plugin();
PluginInfo scheduling_gates_plugin();
PluginInfo selector_spread_plugin();
PluginInfo service_affinity_plugin();
PluginInfo taint_toleration_plugin();
PluginInfo volume_binding_plugin();
PluginInfo volume_restrictions_plugin();
PluginInfo volume_zone_plugin();

namespace {

template <class Plugin>
Profile::Factory<Plugin> bound(PluginFactory<Plugin>* make, const PluginArgs& args) {
  if (make == nullptr) return nullptr;
  return [make, args](const Cluster& cluster) { return make(cluster, args); };
}

}  // namespace

std::span<const PluginInfo> all_plugins() {
  static const std::array plugins = {
      scheduling_gates_plugin(),
      priority_sort_plugin(),
      node_unschedulable_plugin(),
      node_name_plugin(),
      taint_toleration_plugin(),
      node_affinity_plugin(),
      node_ports_plugin(),
      node_resources_fit_plugin(),
      volume_restrictions_plugin(),
      node_volume_limits_plugin(),
      volume_binding_plugin(),
      volume_zone_plugin(),
      pod_topology_spread_plugin(),
      inter_pod_affinity_plugin(),
      dynamic_resources_plugin(),
      default_preemption_plugin(),
      node_resources_balanced_allocation_plugin(),
      image_locality_plugin(),
      pod_density_plugin(),
      device_packing_plugin(),
      default_binder_plugin(),
      node_declared_features_plugin(),
      // Those that kube-scheduler has dropped.
      node_conditions_plugin(),
      in_tree_volume_limits_plugin(),
      node_label_plugin(),
      service_affinity_plugin(),
      selector_spread_plugin(),
      node_prefer_avoid_pods_plugin(),
      node_resource_limits_plugin(),
      equal_priority_plugin(),
  };
  return plugins;
}

const PluginInfo* find_plugin(std::string_view name) {
  const auto plugin = std::ranges::find(all_plugins(), name, &PluginInfo::name);
  return plugin == all_plugins().end() ? nullptr : &*plugin;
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
  for (const PluginInfo& plugin : all_plugins()) {
    if (plugin.by_default && plugin.filters_under({})) add_filter(profile, plugin, args);
    if (plugin.by_default && plugin.scores_under({})) add_scorer(profile, plugin, args, plugin.weight);
  }
  return profile;
}

}  // namespace berth::plugins
