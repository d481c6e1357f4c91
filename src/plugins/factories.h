// What each plugin's file gives the registry.
#pragma once

#include <memory>

#include "engine/profile.h"
#include "plugins/args.h"

namespace berth {

using FilterFactory = std::unique_ptr<Filter>(const Cluster&, const PluginArgs&);
using LocalFactory = std::unique_ptr<LocalScorer>(const Cluster&, const PluginArgs&);
using NormalizedFactory = std::unique_ptr<NormalizedScorer>(const Cluster&, const PluginArgs&);

FilterFactory node_unschedulable_filter;
FilterFactory node_name_filter;
FilterFactory taint_toleration_filter;
FilterFactory node_affinity_filter;
FilterFactory node_ports_filter;
FilterFactory node_resources_fit_filter;
FilterFactory volume_restrictions_filter;
FilterFactory node_volume_limits_filter;
FilterFactory volume_binding_filter;
FilterFactory volume_zone_filter;
FilterFactory pod_topology_spread_filter;
FilterFactory inter_pod_affinity_filter;
FilterFactory dynamic_resources_filter;
FilterFactory node_conditions_filter;
FilterFactory in_tree_volume_limits_filter;
FilterFactory node_label_filter;
FilterFactory service_affinity_filter;

LocalFactory node_resources_fit_scorer;
LocalFactory node_resources_balanced_allocation_scorer;
LocalFactory node_resource_limits_scorer;
LocalFactory pod_density_scorer;

NormalizedFactory taint_toleration_scorer;
NormalizedFactory node_affinity_scorer;
NormalizedFactory pod_topology_spread_scorer;
NormalizedFactory inter_pod_affinity_scorer;
NormalizedFactory image_locality_scorer;
NormalizedFactory selector_spread_scorer;
NormalizedFactory node_prefer_avoid_pods_scorer;
NormalizedFactory node_label_scorer;
NormalizedFactory service_affinity_scorer;
NormalizedFactory equal_priority_scorer;

}  // namespace berth
