#include "plugins/affinity_terms.h"

namespace berth::plugins {
namespace {

// kube-scheduler also tests an incoming pod's namespace selector on no labels at all, so one that accepts
// that selects every namespace.
PodTerm incoming_term(const PodAffinityTerm& term, const Symbol& ns) {
  PodTerm resolved = PodTerm::of(term, ns);
  if (resolved.namespace_selector && resolved.namespace_selector->matches({}))
    resolved.namespace_selector = Selector();
  return resolved;
}

}  // namespace

std::shared_ptr<const OwnTerms> AffinityTerms::of(const Pod& pod) {
  const AffinityRules rules = AffinityRules::of(pod);
  return cache_.get(rules, [&] { return resolve(rules); });
}

OwnTerms AffinityTerms::resolve(const AffinityRules& rules) const {
  const auto counted = [this](PodQuery query, const Symbol& topology_key, int weight) {
    NodeCountsPtr pods = cluster_.pod_counts().of(query);
    return CountedTerm{std::make_shared<PodQuery>(std::move(query)), std::move(pods), topology_key, weight};
  };
  const auto with_exemption = [&](const PodAffinityTerm& term, int weight) -> CountedTerm {
    const PodQuery whole{{incoming_term(term, rules.ns)}};
    const auto parts = whole.terms.front().split_at_exemption();
    if (!parts) return counted(whole, term.topology_key, weight);
    return {std::make_shared<PodQuery>(whole),
            cluster_.pod_counts().of({{parts->first}}),
            term.topology_key,
            weight,
            {cluster_.pod_counts().of({{parts->second}})}};
  };

  OwnTerms terms;
  if (legacy_) {
    for (const PodAffinityTerm& term : rules.affinity->required)
      terms.affinity.push_back(counted({{incoming_term(term, rules.ns)}}, term.topology_key, 0));
  } else if (!rules.affinity->required.empty()) {
    PodQuery all;
    for (const PodAffinityTerm& term : rules.affinity->required)
      all.terms.push_back(incoming_term(term, rules.ns));
    const CountedTerm shared = counted(std::move(all), {}, 0);
    for (const PodAffinityTerm& term : rules.affinity->required)
      terms.affinity.push_back({shared.query, shared.pods, term.topology_key});
  }
  for (const PodAffinityTerm& term : rules.anti_affinity->required)
    terms.anti_affinity.push_back(with_exemption(term, 0));
  for (const auto& [weight, term] : rules.affinity->preferred)
    terms.preferred.push_back(with_exemption(term, weight));
  for (const auto& [weight, term] : rules.anti_affinity->preferred)
    terms.preferred.push_back(with_exemption(term, -weight));
  return terms;
}

}  // namespace berth::plugins
