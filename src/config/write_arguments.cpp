// Each plugin's arguments as JSON.
#include "config/read_args.h"
#include "config/write_settings.h"

namespace berth {
namespace {

void write_names(JsonWriter& json, std::string_view key, const std::vector<Symbol>& names) {
  json.key(key).open_list();
  for (const Symbol& name : names) json.value(name);
  json.close_list();
}

void write_resources(JsonWriter& json, const std::vector<WeightedResource>& resources) {
  json.key("resources").open_list();
  for (const auto& [name, weight] : resources)
    json.open_map().field("name", name).field("weight", weight).close_map();
  json.close_list();
}

void write_strategy(JsonWriter& json, const NodeResourcesFitArgs& args) {
  json.key("scoringStrategy")
      .open_map()
      .field("type", spellings(args.strategy)[static_cast<size_t>(args.strategy)]);
  write_resources(json, args.resources);
  if (args.strategy == NodeResourcesFitArgs::Strategy::RequestedToCapacityRatio) {
    json.key("requestedToCapacityRatio").open_map().key("shape").open_list();
    for (const auto& [utilization, score] : args.shape) {
      json.open_map().field("utilization", utilization).field("score", score).close_map();
    }
    json.close_list().close_map();
  }
  json.close_map();
}

void write_spread(JsonWriter& json, const PodTopologySpreadArgs& args) {
  json.field("defaultingType", spellings(args.defaulting)[static_cast<size_t>(args.defaulting)]);
  json.key("defaultConstraints").open_list();
  for (const TopologySpreadConstraint& each : args.default_constraints) {
    const bool required = each.when_unsatisfiable == TopologySpreadConstraint::Action::DoNotSchedule;
    json.open_map().field("maxSkew", each.max_skew).field("topologyKey", each.topology_key);
    json.field("whenUnsatisfiable", required ? "DoNotSchedule" : "ScheduleAnyway");
    if (each.min_domains != 1) json.field("minDomains", each.min_domains);
    if (each.node_affinity_policy == TopologySpreadConstraint::Policy::Ignore)
      json.field("nodeAffinityPolicy", "Ignore");
    if (each.node_taints_policy == TopologySpreadConstraint::Policy::Honor)
      json.field("nodeTaintsPolicy", "Honor");
    json.close_map();
  }
  json.close_list();
}

// To be read by people, so in kubectl's notation.
void write_added_affinity(JsonWriter& json, const NodeAffinityRules& affinity, Point point) {
  json.key("addedAffinity").open_list();
  if (point == Point::Score) {
    for (const auto& [weight, term] : affinity.preferred) {
      json.open_map().field("weight", weight).field("preference", term.text()).close_map();
    }
  } else if (affinity.required) {
    for (const NodeSelectorTerm& term : affinity.required->terms) json.value(term.text());
  }
  json.close_list();
}

void write_for_filter(JsonWriter& json, std::string_view plugin, const PluginArgs& args) {
  if (plugin == "NodeResourcesFit") {
    write_names(json, "ignoredResources", args.fit.ignored_resources);
    write_names(json, "ignoredResourceGroups", args.fit.ignored_resource_groups);
  } else if (plugin == "NodeLabel") {
    write_names(json, "presentLabels", args.node_label.present);
    write_names(json, "absentLabels", args.node_label.absent);
  } else if (plugin == "ServiceAffinity") {
    write_names(json, "affinityLabels", args.service_affinity.affinity_labels);
  } else if (plugin == "VolumeBinding") {
    json.field("bindTimeoutSeconds", args.volume_binding.bind_timeout_seconds);
  } else if (plugin == "DynamicResources") {
    json.field("filterTimeout", format_duration(args.dynamic_resources.filter_timeout));
  }
}

void write_for_score(JsonWriter& json, std::string_view plugin, const PluginArgs& args) {
  if (plugin == "NodeResourcesFit") {
    write_strategy(json, args.fit);
  } else if (plugin == "NodeResourcesBalancedAllocation") {
    write_resources(json, args.balanced_allocation.resources);
  } else if (plugin == "PodDensity") {
    json.field("scope", spellings(args.pod_density.scope)[static_cast<size_t>(args.pod_density.scope)]);
  } else if (plugin == "InterPodAffinity") {
    json.field("hardPodAffinityWeight", args.inter_pod_affinity.hard_pod_affinity_weight);
    json.field("ignorePreferredTermsOfExistingPods",
               args.inter_pod_affinity.ignore_preferred_terms_of_existing_pods);
  } else if (plugin == "NodeLabel") {
    write_names(json, "presentLabelsPreference", args.node_label.present_preference);
    write_names(json, "absentLabelsPreference", args.node_label.absent_preference);
  } else if (plugin == "ServiceAffinity") {
    write_names(json, "antiAffinityLabelsPreference", args.service_affinity.anti_affinity_labels_preference);
  }
}

}  // namespace

void write_arguments(JsonWriter& json, std::string_view plugin, const PluginArgs& args, Point point) {
  if (plugin == "PodTopologySpread") return write_spread(json, args.topology_spread);
  if (plugin == "NodeAffinity") return write_added_affinity(json, args.node_affinity.added_affinity, point);
  if (point == Point::Filter) return write_for_filter(json, plugin, args);
  if (point == Point::Score) return write_for_score(json, plugin, args);
  if (plugin != "DefaultPreemption") return;
  json.field("minCandidateNodesPercentage", args.preemption.min_candidate_nodes_percentage);
  json.field("minCandidateNodesAbsolute", args.preemption.min_candidate_nodes_absolute);
}

}  // namespace berth
