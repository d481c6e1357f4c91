#include "plugins/pod_topology_spread_args.h"

#include "api/names.h"
#include "base/format.h"
#include "base/text.h"
#include "plugins/argument_fields.h"

namespace berth::plugins {

void read_pod_topology_spread_args(Fields& f, PluginArgs& all, ArgumentWarner /*warn*/) {
  auto& args = all.of<PodTopologySpreadArgs>();
  f("defaultingType", args.defaulting);
  f.each("defaultConstraints", 0, [&](Fields& item) {
    TopologySpreadConstraint constraint;
    describe(item, constraint);
    const auto repeats = [&](const TopologySpreadConstraint& other) {
      return other.topology_key == constraint.topology_key &&
             other.when_unsatisfiable == constraint.when_unsatisfiable;
    };
    item.require(constraint.topology_key.empty() || is_qualified_name(constraint.topology_key.view()),
                 "topologyKey", kBadName);
    item.require(std::ranges::none_of(args.default_constraints, repeats), "topologyKey",
                 "is listed twice with this whenUnsatisfiable");
    item.require(!constraint.selector, "labelSelector", "must not be set: it is worked out for each pod");
    args.default_constraints.push_back(std::move(constraint));
  });
  f.require(args.default_constraints.empty() || args.defaulting == PodTopologySpreadArgs::Defaulting::List,
            "defaultingType", "must be List when there are defaultConstraints");
}

void write_pod_topology_spread_args(JsonWriter& json, const PluginArgs& all, Point /*point*/) {
  const auto& args = all.of<PodTopologySpreadArgs>();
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

}  // namespace berth::plugins
