#include "live/shadow/counting_rules.h"

namespace berth::live {
namespace {

using SpreadPolicy = TopologySpreadConstraint::Policy;

const Symbol* own_domain(const DecisionWindow& window, const Symbol& key) {
  const NodeTable& nodes = window.observed().cluster().nodes();
  return nodes[nodes.find(window.node())].meta.labels->find(key);
}

// The values that a label of the node had. A node of which we know nothing is in no domain.
Set<Symbol> possible_domains(const DecisionWindow& window, const Symbol& node, const Symbol& key) {
  Set<Symbol> domains;
  for (const NodePtr& version : window.versions(node)) {
    if (const Symbol* value = version->meta.labels->find(key)) domains.insert(*value);
  }
  return domains;
}

bool meets_own_affinity(const Pod& pod, const ObjectStore& objects) {
  return std::ranges::all_of(pod.spec->pod_affinity->required, [&](const PodAffinityTerm& term) {
    return PodTerm::of(term, pod.meta.ns).matches(pod.meta, objects);
  });
}

// Whether both belong to one group whose members must be near each other.
bool share_affinity(const Pod& one, const Pod& other, const ObjectStore& objects) {
  return one.meta.ns == other.meta.ns && one.spec->pod_affinity == other.spec->pod_affinity &&
         one.spec->scheduler_name == other.spec->scheduler_name && meets_own_affinity(one, objects) &&
         meets_own_affinity(other, objects);
}

// Members of its group that are bound later do not excuse the pod: whichever of them was decided first in
// this domain had the same need. That one may have started the group, but only one domain can have that one.
bool surely_unmet(const DecisionWindow& window, const PodAffinityTerm& term) {
  const Pod& pod = window.pod();
  const ObjectStore& objects = window.observed().cluster().objects();
  const Symbol* domain = own_domain(window, term.topology_key);
  if (domain == nullptr) return true;
  const auto meets_all = [&](const Pod& other) {
    return std::ranges::all_of(pod.spec->pod_affinity->required, [&](const PodAffinityTerm& each) {
      return PodTerm::of(each, pod.meta.ns).matches(other.meta, objects);
    });
  };
  bool started_before = false;
  bool started_elsewhere = false;
  bool only_members = true;
  for (const auto& [other, node, presence] : window.sightings(PodTerm::of(term, pod.meta.ns))) {
    const bool is_member = presence != Presence::Possible && share_affinity(pod, *other, objects);
    if (is_member && presence == Presence::BoundLater) continue;
    const Set<Symbol> domains = possible_domains(window, node, term.topology_key);
    if (node.empty() || domains.contains(*domain)) return false;
    const bool counts = window.keeps_labels(node) && !domains.empty();
    started_before |= counts && presence == Presence::Certain && meets_all(*other);
    started_elsewhere |= counts && is_member;
    only_members &= counts && is_member;
  }
  return !meets_own_affinity(pod, objects) || started_before || (started_elsewhere && only_members);
}

bool share_spread(const Pod& one, const Pod& other, const TopologySpreadConstraint& constraint) {
  const PodSpec& a = *one.spec;
  const PodSpec& b = *other.spec;
  return a.topology_spread == b.topology_spread && a.node_selector == b.node_selector &&
         a.node_affinity == b.node_affinity &&
         (constraint.node_taints_policy == SpreadPolicy::Ignore || a.tolerations == b.tolerations) &&
         std::ranges::all_of(constraint.match_label_keys, [&](const Symbol& key) {
           return one.meta.labels->get(key) == other.meta.labels->get(key);
         });
}

bool is_hard(const TopologySpreadConstraint& constraint) {
  return constraint.when_unsatisfiable == TopologySpreadConstraint::Action::DoNotSchedule;
}

// The nodes whose pods a constraint counted throughout, and those of which that cannot be said either way.
struct CountedNodes {
  NodeSet certain;
  Set<Symbol> possible;
};

CountedNodes counted_nodes(const DecisionWindow& window, const TopologySpreadConstraint& constraint) {
  const Cluster& cluster = window.observed().cluster();
  const PodSpec& spec = *window.pod().spec;
  const bool reads_taints = constraint.node_taints_policy == SpreadPolicy::Honor;
  CountedNodes nodes{cluster.nodes().present()};
  for (const TopologySpreadConstraint& each : *spec.topology_spread) {
    if (is_hard(each)) nodes.certain &= cluster.node_index().topology(each.topology_key)->labelled();
  }
  if (constraint.node_affinity_policy == SpreadPolicy::Honor)
    nodes.certain &= *cluster.node_index().selected_by(spec);
  if (reads_taints) nodes.certain &= *cluster.node_index().tolerated_by(spec);
  for (const auto& [name, versions] : window.changed_nodes()) {
    const auto is_retainted = [&first = versions.front()](const NodePtr& each) {
      return each->taints != first->taints;
    };
    if (window.keeps_labels(name) && !(reads_taints && std::ranges::any_of(versions, is_retainted))) continue;
    nodes.possible.insert(name);
    if (const NodeId id = cluster.nodes().find(name); id != kNoNode) nodes.certain.erase(id);
  }
  return nodes;
}

// Of the pods with this constraint in the pod's domain, the one decided last saw all the others there. So it
// saw at least so many there, and in each other domain at most all that can have been in it.
bool surely_skewed(const DecisionWindow& window, TopologySpreadConstraint constraint) {
  const Pod& pod = window.pod();
  const NodeTable& nodes = window.observed().cluster().nodes();
  const Symbol& key = constraint.topology_key;
  const Symbol* domain = own_domain(window, key);
  merge_label_keys(constraint.selector, constraint.match_label_keys, Requirement::Operator::In,
                   *pod.meta.labels);
  if (domain == nullptr || !constraint.selector || constraint.selector->empty()) return false;

  const CountedNodes counted = counted_nodes(window, constraint);
  Map<Symbol, int64_t> most;
  for (const NodeId id : counted.certain) most[nodes[id].meta.labels->get(key)] = 0;
  const bool has_too_few = std::ssize(most) + std::ssize(counted.possible) < constraint.min_domains;
  most.erase(*domain);
  int64_t least = constraint.selector->matches(*pod.meta.labels) ? 1 : 0;
  int64_t anywhere = 0;
  for (const auto& [other, node, presence] : window.sightings({{pod.meta.ns}, {}, constraint.selector})) {
    if (other->meta.terminating) continue;
    anywhere += node.empty() ? 1 : 0;
    const NodeId id = nodes.find(node);
    const bool is_counted = id != kNoNode && counted.certain.contains(id);
    if (!is_counted && !counted.possible.contains(node)) continue;
    const Set<Symbol> domains = possible_domains(window, node, key);
    for (const Symbol& each : domains) {
      if (int64_t* count = lookup(most, each)) ++*count;
    }
    const bool was_seen = presence == Presence::Certain ||
                          (presence == Presence::BoundEarlier && share_spread(pod, *other, constraint));
    least += is_counted && was_seen && domains.contains(*domain) ? 1 : 0;
  }

  // Each other domain needed this many, and the pods whose node is unknown must make up for what they lack.
  const int64_t needed = least - constraint.max_skew;
  if (has_too_few) return needed > 0;
  int64_t lacking = 0;
  for (const auto& [name, count] : most) lacking += std::max<int64_t>(needed - count, 0);
  return lacking > anywhere;
}

}  // namespace

bool surely_breaks_affinity(const DecisionWindow& window) {
  const ObservedCluster& observed = window.observed();
  const WaitingPod* first = &window.waiting();
  if (meets_own_affinity(window.pod(), observed.cluster().objects())) {
    for (const auto& [key, other] : observed.waiting()) {
      if (other.order < first->order &&
          share_affinity(window.pod(), *other.pod, observed.cluster().objects()))
        first = &other;
    }
  }
  const DecisionWindow of_group(observed, window.lag(), first);
  return of_group.is_watched() && of_group.saw_all_pods() && of_group.keeps_labels(window.node()) &&
         std::ranges::any_of(window.pod().spec->pod_affinity->required,
                             [&](const PodAffinityTerm& term) { return surely_unmet(of_group, term); });
}

bool surely_breaks_spread(const DecisionWindow& window) {
  return std::ranges::any_of(*window.pod().spec->topology_spread, [&](const TopologySpreadConstraint& each) {
    return is_hard(each) && surely_skewed(window, each);
  });
}

}  // namespace berth::live
