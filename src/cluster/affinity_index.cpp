#include "cluster/affinity_index.h"

namespace berth::cluster {

AffinityRules AffinityRules::of(const Pod& pod) {
  const auto means_own = [](const PodAffinityTerm& term) {
    return term.namespaces.empty() && !term.namespace_selector;
  };
  const auto any_means_own = [&](const PodAffinity& terms) {
    return std::ranges::any_of(terms.required, means_own) ||
           std::ranges::any_of(terms.preferred, means_own, &WeightedPodAffinityTerm::term);
  };
  const PodSpec& spec = *pod.spec;
  const bool reads_namespace = any_means_own(*spec.pod_anti_affinity) || any_means_own(*spec.pod_affinity);
  return {reads_namespace ? pod.meta.ns : Symbol(), spec.pod_affinity, spec.pod_anti_affinity};
}

void AffinityIndex::for_each_matching(const Pod& pod, FunctionRef<void(const HeldTerm&)> visit) const {
  if (held_.empty()) return;
  Map<uintptr_t, HeldTerm> exempted;  // by the address of the shared term
  exemptions_.for_each_candidate(pod.meta, [&](const Exemption& each) {
    if (!each.pods.matches(pod.meta, objects_)) return;
    const Term& shared = each.from->term;
    exempted.try_emplace(reinterpret_cast<uintptr_t>(&shared), shared.effect)
        .first->second.exempt.push_back(each.holders);
  });
  light_.for_each_candidate(pod.meta, [&](const Term& term) {
    work_.count(1);
    if (!term.pods.matches(pod.meta, objects_)) return;
    const HeldTerm* lessened =
        exempted.empty() ? nullptr : lookup(exempted, reinterpret_cast<uintptr_t>(&term));
    visit(lessened != nullptr ? *lessened : term.effect);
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

const AffinityIndex::Shared& AffinityIndex::share(SharedKey key) {
  std::unique_ptr<Shared>& shared = shared_[key];
  if (!shared) {
    const auto holders = std::make_shared<NodeCounts>();
    shared = std::make_unique<Shared>(
        Shared{{std::move(key.pods), {key.topology_key, key.role, key.weight, holders}}, holders});
    light_.insert(shared->term, shared->term.pods.fixed_namespaces(), *shared->term.pods.selector);
  }
  return *shared;
}

// Its last pod has gone.
void AffinityIndex::release(const Held& held) {
  Set<SharedKey> unused;
  for (const Exemption& each : held.exemptions) {
    exemptions_.erase(each);
    if (!each.from->holders->empty()) continue;
    const Term& term = each.from->term;
    light_.erase(term);
    unused.insert({term.pods, term.effect.topology_key, term.effect.role, term.effect.weight});
  }
  for (const SharedKey& key : unused) shared_.erase(key);
}

// The terms keep their addresses when the result is moved.
AffinityIndex::Held AffinityIndex::hold(const AffinityRules& rules, bool is_heavy) {
  using enum HeldTerm::Role;
  Held held{std::make_shared<NodeCounts>()};
  const auto add = [&](const PodAffinityTerm& term, HeldTerm::Role role, int weight) {
    if (!term.selector) return;
    PodTerm pods = PodTerm::of(term, rules.ns);
    if (auto parts = is_heavy ? std::nullopt : pods.split_at_exemption()) {
      const Shared& shared = share({std::move(parts->first), term.topology_key, role, weight});
      held.exemptions.push_back({std::move(parts->second), &shared, held.holders});
    } else {
      held.terms.push_back({std::move(pods), {term.topology_key, role, weight, held.holders}});
    }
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
    held = hold(rules, heavy);
    for (const Term& term : held.terms) index.insert(term, term.pods.fixed_namespaces(), *term.pods.selector);
    for (const Exemption& each : held.exemptions)
      exemptions_.insert(each, each.pods.fixed_namespaces(), *each.pods.selector);
    note_change();
  }
  held.holders->add(pod.node, sign);
  for (const Exemption& each : held.exemptions) each.from->holders->add(pod.node, sign);
  if (!held.holders->empty()) return;
  for (const Term& term : held.terms) index.erase(term);
  release(held);
  held_.erase(rules);
  note_change();
}

}  // namespace berth::cluster
