#include "config/read_args.h"

#include <array>

#include "base/format.h"
#include "base/text.h"
#include "config/names.h"

namespace berth {
namespace {

using Strategy = NodeResourcesFitArgs::Strategy;
using Defaulting = PodTopologySpreadArgs::Defaulting;

constexpr std::string_view kBadName = "must be a name such as zone or example.com/rack";

void read_range(Fields& f, std::string_view name, int32_t& out, int32_t largest) {
  f(name, out);
  f.require(out >= 0 && out <= largest, name, fmt::format("must be in the range 0-{}", largest));
}

void read_strategy(Fields& f, NodeResourcesFitArgs& args) {
  f("type", args.strategy);
  f.require(!f.self().tree["type"].text().empty(), "type", "required");
  args.resources = read_weighted_resources(f);
  f.in("requestedToCapacityRatio", 0, [&](Fields& ratio) { args.shape = read_shape(ratio); });
  f.require(args.strategy != Strategy::RequestedToCapacityRatio ||
                !f.self().tree["requestedToCapacityRatio"].is_null(),
            "requestedToCapacityRatio", "required for this type");
}

void read_fit(Fields& f, NodeResourcesFitArgs& args) {
  args.ignored_resources = read_names(f, "ignoredResources");
  args.ignored_resource_groups = read_names(f, "ignoredResourceGroups");
  const auto has_slash = [](const Symbol& group) { return group.view().find('/') != std::string_view::npos; };
  f.require(std::ranges::none_of(args.ignored_resource_groups, has_slash), "ignoredResourceGroups",
            "a group is the part of a resource's name before the /");
  f.in("scoringStrategy", 0, [&](Fields& strategy) { read_strategy(strategy, args); });
}

void read_balanced(Fields& f, BalancedAllocationArgs& args) {
  args.resources = read_weighted_resources(f, 1);
  for (const WeightedResource& each : args.resources) {
    const auto first = std::ranges::find(args.resources, each.name, &WeightedResource::name);
    f.require(&*first == &each, "resources", fmt::format("{} is listed twice", each.name));
  }
}

void read_spread(Fields& f, PodTopologySpreadArgs& args) {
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
  f.require(args.default_constraints.empty() || args.defaulting == Defaulting::List, "defaultingType",
            "must be List when there are defaultConstraints");
}

// A pod's rule that cannot be parsed matches nothing, but the scheduler's own is refused.
void check_term(const Fields& f, const NodeSelectorTerm& term) {
  for (const Requirement& each : term.expressions) {
    const bool compares = each.op == Requirement::Operator::Gt || each.op == Requirement::Operator::Lt;
    f.require(each.key.empty() || is_qualified_name(each.key.view()), "addedAffinity",
              fmt::format("the key \"{}\" {}", each.key, kBadName));
    f.require(!compares || each.values.size() != 1 || parse_integer(each.values.front().view()),
              "addedAffinity", fmt::format("{} needs an integer", each.text()));
  }
}

void read_added_affinity(Fields& f, NodeAffinityRules& affinity) {
  f("addedAffinity", affinity);
  const NodeSelector required = affinity.required.value_or(NodeSelector());
  for (const NodeSelectorTerm& term : required.terms) check_term(f, term);
  for (const PreferredSchedulingTerm& term : affinity.preferred) check_term(f, term.preference);
}

void read_preemption(Fields& f, DefaultPreemptionArgs& args) {
  read_range(f, "minCandidateNodesPercentage", args.min_candidate_nodes_percentage, 100);
  read_range(f, "minCandidateNodesAbsolute", args.min_candidate_nodes_absolute, INT32_MAX);
  f.require(args.min_candidate_nodes_percentage != 0 || args.min_candidate_nodes_absolute != 0,
            "minCandidateNodesAbsolute", "cannot be 0 when minCandidateNodesPercentage is too");
}

void read_volume_binding(Fields& f, VolumeBindingArgs& args, const ConfigContext& context) {
  read_range(f, "bindTimeoutSeconds", args.bind_timeout_seconds, INT32_MAX);
  if (f.self().tree["shape"].is_null()) return f.visit("shape", 0, Fields::Shape::One, [](const Field&) {});
  read_shape(f);
  context.warn(f, "shape", "VolumeBinding's shape has no effect: berth does not score by storage capacity");
}

void read_node_label(Fields& f, NodeLabelArgs& args) {
  args = {read_names(f, "presentLabels"), read_names(f, "absentLabels"),
          read_names(f, "presentLabelsPreference"), read_names(f, "absentLabelsPreference")};
  const auto are_apart = [](const std::vector<Symbol>& a, const std::vector<Symbol>& b) {
    return std::ranges::find_first_of(a, b) == a.end();
  };
  f.require(are_apart(args.present, args.absent), "absentLabels", "shares a label with presentLabels");
  f.require(are_apart(args.present_preference, args.absent_preference), "absentLabelsPreference",
            "shares a label with presentLabelsPreference");
}

}  // namespace

void read_args(Fields& f, std::string_view plugin, PluginArgs& args, const ConfigContext& context) {
  if (plugin == "NodeResourcesFit") read_fit(f, args.fit);
  if (plugin == "NodeResourcesBalancedAllocation") read_balanced(f, args.balanced_allocation);
  if (plugin == "NodeAffinity") read_added_affinity(f, args.node_affinity.added_affinity);
  if (plugin == "PodTopologySpread") read_spread(f, args.topology_spread);
  if (plugin == "DefaultPreemption") read_preemption(f, args.preemption);
  if (plugin == "VolumeBinding") read_volume_binding(f, args.volume_binding, context);
  if (plugin == "NodeLabel") read_node_label(f, args.node_label);
  if (plugin == "PodDensity") f("scope", args.pod_density.scope);
  if (plugin == "InterPodAffinity") {
    read_range(f, "hardPodAffinityWeight", args.inter_pod_affinity.hard_pod_affinity_weight, 100);
    f("ignorePreferredTermsOfExistingPods", args.inter_pod_affinity.ignore_preferred_terms_of_existing_pods);
  }
  if (plugin == "DynamicResources") {
    f("filterTimeout", args.dynamic_resources.filter_timeout);
    f.require(args.dynamic_resources.filter_timeout >= Duration::zero(), "filterTimeout",
              "must not be negative");
  }
  if (plugin == "ServiceAffinity") {
    args.service_affinity = {read_names(f, "affinityLabels"), read_names(f, "antiAffinityLabelsPreference")};
  }
}

std::vector<WeightedResource> read_weighted_resources(Fields& f, int64_t largest_weight) {
  std::vector<WeightedResource> resources;
  f.each("resources", 0, [&](Fields& item) {
    WeightedResource& resource = resources.emplace_back();
    item("name", resource.name);
    item("weight", resource.weight);
    if (resource.weight == 0) resource.weight = 1;
    item.require(!resource.name.empty(), "name", "required");
    item.require(
        resource.weight >= 1 && resource.weight <= largest_weight, "weight",
        largest_weight == 1 ? "must be 1" : fmt::format("must be in the range 1-{}", largest_weight));
  });
  return resources.empty() ? cpu_and_memory() : resources;
}

std::vector<NodeResourcesFitArgs::ShapePoint> read_shape(Fields& f) {
  std::vector<NodeResourcesFitArgs::ShapePoint> shape;
  f.each("shape", 0, [&](Fields& item) {
    NodeResourcesFitArgs::ShapePoint point;
    read_range(item, "utilization", point.utilization, 100);
    read_range(item, "score", point.score, 10);
    item.require(shape.empty() || point.utilization > shape.back().utilization, "utilization",
                 "must be greater than the one before");
    shape.push_back(point);
  });
  f.require(!shape.empty(), "shape", "needs at least one point");
  return shape;
}

std::vector<Symbol> read_names(Fields& f, std::string_view field) {
  std::vector<Symbol> names;
  f.visit(field, 0, Fields::Shape::List, [&](const Field& item) {
    const std::optional<std::string_view> name = item.string();
    if (name && !is_qualified_name(*name)) item.refuse(kBadName);
    if (name) names.emplace_back(*name);
  });
  return names;
}

std::span<const std::string_view> spellings(Strategy /*strategy*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"LeastAllocated", "MostAllocated",
                                                             "RequestedToCapacityRatio"};
  return kNames;
}

std::span<const std::string_view> spellings(PodDensityArgs::Scope /*scope*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"MissingRequests", "All"};
  return kNames;
}

std::span<const std::string_view> spellings(Defaulting /*defaulting*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"System", "List"};
  return kNames;
}

}  // namespace berth
