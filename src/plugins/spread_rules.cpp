#include "plugins/spread_rules.h"

#include "engine/pod_budget.h"
#include "plugins/pod_siblings.h"

namespace berth::plugins {
namespace {

using Policy = TopologySpreadConstraint::Policy;

std::vector<TopologySpreadConstraint> system_constraints() {
  constexpr auto kSoft = TopologySpreadConstraint::Action::ScheduleAnyway;
  return {{3, Symbol(kHostnameLabel), kSoft}, {5, Symbol(kZoneLabel), kSoft}};
}

}  // namespace

SpreadRules::SpreadRules(const Cluster& cluster, const PodTopologySpreadArgs& args, Action action)
    : cluster_(cluster),
      action_(action),
      system_defaults_(args.defaulting == PodTopologySpreadArgs::Defaulting::System),
      defaults_(system_defaults_ ? system_constraints() : args.default_constraints) {
  std::erase_if(defaults_, [action](const auto& each) { return each.when_unsatisfiable != action; });
}

std::shared_ptr<const SpreadPlan> SpreadRules::of(const Pod& pod) {
  const ObjectStore& objects = cluster_.objects();
  const bool ungrouped = pod.meta.controller.is_default() && objects.all(Kind::Service).empty();
  if (pod.spec->topology_spread.is_default() && (defaults_.empty() || ungrouped)) return nullptr;

  constexpr size_t kRecent = 256;
  recent_.resize(kRecent);
  Recent& recent = recent_[(pod.spec.hash() + pod.meta.labels.hash() + pod.meta.ns.hash()) % kRecent];
  const uint64_t version = cluster_.nodes().version() + groups_version(objects);
  std::shared_ptr<SpreadPlan> plan =
      recent.version == version && recent.signature.is_of(pod) ? recent.plan.lock() : nullptr;
  if (!plan) {
    plan = find_plan(pod);
    if (!plan) return nullptr;
    if (!has_many_rules(pod)) recent = {PodSignature::of(pod), version, plan};
  }
  for (SpreadRule& rule : plan->rules) rule.counts.refresh();
  return plan;
}

std::shared_ptr<SpreadPlan> SpreadRules::find_plan(const Pod& pod) {
  const PodSpec& spec = *pod.spec;
  const Constraints constraints = constraints_of(pod);
  if (constraints.is_default()) return nullptr;
  const bool needs_all_keys = !spec.topology_spread.is_default() || !system_defaults_;
  const Shape shape{constraints,        needs_all_keys,     pod.meta.ns,
                    spec.node_selector, spec.node_affinity, spec.tolerations};
  plans_.expire(cluster_.nodes().version());
  return plans_.get(shape, [&] { return make_plan(shape, spec); });
}

SpreadRules::Constraints SpreadRules::constraints_of(const Pod& pod) {
  const Constraints& own = pod.spec->topology_spread;
  const ObjectStore& objects = cluster_.objects();
  constraints_.expire(groups_version(objects));
  return *constraints_.get({own, PodSignature::of(pod, {.labels = true, .controller = true})}, [&] {
    std::vector<TopologySpreadConstraint> constraints;
    for (TopologySpreadConstraint constraint : *own) {
      merge_label_keys(constraint.selector, constraint.match_label_keys, Requirement::Operator::In,
                       *pod.meta.labels);
      if (constraint.when_unsatisfiable == action_) constraints.push_back(std::move(constraint));
    }
    if (const Selector siblings = own.is_default() ? default_selector(objects, pod.meta) : Selector();
        !siblings.empty()) {
      constraints = defaults_;
      for (TopologySpreadConstraint& constraint : constraints) constraint.selector = siblings;
    }
    return Constraints(std::move(constraints));
  });
}

SpreadPlan SpreadRules::make_plan(const Shape& shape, const PodSpec& spec) const {
  const NodeIndex& index = cluster_.node_index();
  SpreadPlan plan{{}, cluster_.nodes().present()};
  for (const TopologySpreadConstraint& constraint : *shape.constraints) {
    if (shape.needs_all_keys) plan.keyed &= index.topology(constraint.topology_key)->labelled();
  }
  for (const TopologySpreadConstraint& constraint : *shape.constraints) {
    NodeSet eligible = plan.keyed;
    if (constraint.node_affinity_policy == Policy::Honor) eligible &= *index.selected_by(spec);
    if (constraint.node_taints_policy == Policy::Honor) eligible &= *index.tolerated_by(spec);
    plan.rules.push_back(make_rule(constraint, shape, std::move(eligible)));
  }
  return plan;
}

SpreadRule SpreadRules::make_rule(const TopologySpreadConstraint& constraint, const Shape& shape,
                                  NodeSet eligible) const {
  PodQuery query{.terminating = PodQuery::Terminating::Skip};
  if (constraint.selector && !constraint.selector->empty())
    query.terms.push_back({{shape.ns}, {}, constraint.selector});
  const NodeCountsPtr pods = cluster_.pod_counts().of(query);
  const auto topology = cluster_.node_index().topology(constraint.topology_key);
  cluster_.work().spend(DomainCounts::steps_to_sum(*pods, cluster_.nodes().capacity()) + topology->size());
  const int domains = topology->count_domains(eligible);
  const auto nodes = std::make_shared<const NodeSet>(std::move(eligible));

  // A hostname is scored by the node's own pods, whatever its label's value and the policies say.
  if (action_ == Action::ScheduleAnyway && constraint.topology_key == kHostnameLabel) {
    const auto labelled = std::make_shared<const NodeSet>(topology->labelled());
    return {constraint,
            topology,
            nodes,
            domains,
            DomainCounts(pods, cluster_.node_index().topology({}), {labelled}),
            pods};
  }
  const DomainId unlabelled = shape.needs_all_keys ? kNoDomain : topology->find({});
  return {constraint, topology, nodes, domains, DomainCounts(pods, topology, {nodes, unlabelled}), pods};
}

}  // namespace berth::plugins
