#include "cluster/affinity_index.h"

namespace berth {

void AffinityIndex::for_each_matching(const ObjectMeta& pod, FunctionRef<void(const HeldTerm&)> visit) const {
  index_.for_each_candidate(pod, [&](const HeldTerm& term) {
    if (term.pods.matches(pod, objects_)) visit(term);
  });
}

// The terms keep their addresses when the result is moved.
AffinityIndex::Held AffinityIndex::hold(const AffinityRules& rules) {
  using enum HeldTerm::Role;
  Held held{std::make_shared<NodeCounts>(), {}};
  const auto add = [&](const PodAffinityTerm& term, HeldTerm::Role role, int weight) {
    held.terms.push_back({PodTerm::of(term, rules.ns), term.topology_key, role, weight, held.holders});
  };
  for (const PodAffinityTerm& term : rules.affinity->required) add(term, RequiredAffinity, 0);
  for (const PodAffinityTerm& term : rules.anti_affinity->required) add(term, RequiredAntiAffinity, 0);
  for (const auto& [weight, term] : rules.affinity->preferred) add(term, Preferred, weight);
  for (const auto& [weight, term] : rules.anti_affinity->preferred) add(term, Preferred, -weight);
  for (const HeldTerm& term : held.terms) {
    if (term.pods.selector) index_.insert(term, term.pods.fixed_namespaces(), *term.pods.selector);
  }
  return held;
}

void AffinityIndex::count(const PodInfo& pod, int sign) {
  if (pod.spec().pod_affinity.is_default() && pod.spec().pod_anti_affinity.is_default()) return;
  const AffinityRules rules = AffinityRules::of(*pod.pod);
  Held& held = held_[rules];
  if (!held.holders) held = hold(rules);
  held.holders->add(pod.node, sign);
  if (!held.holders->empty()) return;
  for (const HeldTerm& term : held.terms) index_.erase(term);
  held_.erase(rules);
}

}  // namespace berth
