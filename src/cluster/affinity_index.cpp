#include "cluster/affinity_index.h"

namespace berth::cluster {

void AffinityIndex::for_each_matching(const Pod& pod, FunctionRef<void(const HeldTerm&)> visit) const {
  light_.for_each_candidate(pod.meta, [&](const Term& term) {
    if (term.pods.matches(pod.meta, objects_)) visit(term.effect);
  });
  if (heavy_count_ == 0) return;
  heavy_sums_.expire(heavy_version_ + nodes_.version() + objects_.version(Kind::Namespace));
  const auto sums =
      heavy_sums_.get(PodSignature::of(pod, {.labels = true}), [&] { return sum_heavy(pod.meta); });
  std::ranges::for_each(*sums, visit);
}

std::vector<HeldTerm> AffinityIndex::sum_heavy(const ObjectMeta& pod) const {
  struct Alike {
    uintptr_t holders;
    Symbol topology_key;
    HeldTerm::Role role;
    bool repels;

    bool operator==(const Alike&) const = default;
  };
  // Other pods' terms are no reason to refuse this one.
  const WorkMeter::Unlimited unlimited(work_);
  std::vector<HeldTerm> sums;
  Map<Alike, size_t> positions;
  heavy_.for_each_candidate(pod, [&](const Term& term) {
    const HeldTerm& effect = term.effect;
    if (!term.pods.matches(pod, objects_) || node_index_.topology(effect.topology_key)->size() == 0) return;
    const auto [entry, added] = positions.try_emplace({reinterpret_cast<uintptr_t>(effect.holders.get()),
                                                       effect.topology_key, effect.role, effect.weight < 0},
                                                      sums.size());
    if (added) return sums.push_back(effect);
    sums[entry->second].weight += effect.weight;
  });
  return sums;
}

// The terms keep their addresses when the result is moved.
AffinityIndex::Held AffinityIndex::hold(const AffinityRules& rules) {
  using enum HeldTerm::Role;
  Held held{std::make_shared<NodeCounts>(), {}};
  const auto add = [&](const PodAffinityTerm& term, HeldTerm::Role role, int weight) {
    if (term.selector)
      held.terms.push_back({PodTerm::of(term, rules.ns), {term.topology_key, role, weight, held.holders}});
  };
  for (const PodAffinityTerm& term : rules.affinity->required) add(term, RequiredAffinity, 1);
  for (const PodAffinityTerm& term : rules.anti_affinity->required) add(term, RequiredAntiAffinity, 1);
  for (const auto& [weight, term] : rules.affinity->preferred) add(term, Preferred, weight);
  for (const auto& [weight, term] : rules.anti_affinity->preferred) add(term, Preferred, -weight);
  return held;
}

void AffinityIndex::count(const PodInfo& pod, int sign) {
  if (pod.spec().pod_affinity.is_default() && pod.spec().pod_anti_affinity.is_default()) return;
  constexpr size_t kHeavyWeight = 100;
  const AffinityRules rules = AffinityRules::of(*pod.pod);
  const bool heavy = weight_of(rules) > kHeavyWeight;
  SelectorIndex<Term>& index = heavy ? heavy_ : light_;
  const auto note_change = [&] {
    heavy_count_ += heavy ? sign : 0;
    heavy_version_ += heavy ? 1 : 0;
  };
  Held& held = held_[rules];
  if (!held.holders) {
    held = hold(rules);
    for (const Term& term : held.terms) index.insert(term, term.pods.fixed_namespaces(), *term.pods.selector);
    note_change();
  }
  held.holders->add(pod.node, sign);
  if (!held.holders->empty()) return;
  for (const Term& term : held.terms) index.erase(term);
  held_.erase(rules);
  note_change();
}

}  // namespace berth::cluster
