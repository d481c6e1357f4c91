// InterPodAffinity's score: the weights of the pod's preferred terms, and of other pods' terms that match it.
#include <cmath>

#include "engine/plugin.h"
#include "plugins/affinity_terms.h"
#include "plugins/plugin_info.h"
#include "plugins/term_counts.h"

namespace berth::plugins {
namespace {

class InterPodAffinityScorer : public NormalizedScorer {
 public:
  InterPodAffinityScorer(const Cluster& cluster, const PluginArgs& args)
      : cluster_(cluster),
        args_(args.of<InterPodAffinityArgs>()),
        legacy_(args.legacy),
        top_(args.top_score()),
        own_terms_(cluster, args.legacy) {}

  bool score(const PodInfo& pod, const NodeSet& feasible, Levels& scores) override {
    const bool has_preferences =
        !pod.spec().pod_affinity->preferred.empty() || !pod.spec().pod_anti_affinity->preferred.empty();
    if (!has_preferences && args_.ignore_preferred_terms_of_existing_pods) return false;
    pulls_.clear();
    if (has_preferences) {
      const std::shared_ptr<const OwnTerms> own = own_terms_.of(*pod.pod);
      for (const CountedTerm& term : own->preferred)
        pull(term.pods, term.exempt, term.topology_key, term.weight);
    }
    cluster_.held_terms().for_each_matching(*pod.pod, [this](const HeldTerm& term) {
      if (term.role == HeldTerm::Role::RequiredAntiAffinity) return;
      const bool hard = term.role == HeldTerm::Role::RequiredAffinity;
      pull(term.holders, term.exempt, term.topology_key,
           hard ? args_.hard_pod_affinity_weight * term.weight : term.weight);
    });
    if (pulls_.empty()) return false;

    scores.reset(feasible);
    for (const Pull& each : pulls_) {
      cluster_.work().spend(scores.steps_to_add() * each.counts->tiers().size());
      scores.add(*each.counts, feasible, [&each](int count) { return each.weight * count; });
    }
    // In 1.9 the range always takes in 0.
    const double lowest = legacy_ ? std::min(scores.lowest(), 0.0) : scores.lowest();
    const double range = (legacy_ ? std::max(scores.highest(), 0.0) : scores.highest()) - lowest;
    scores.transform(
        [=, this](double raw) { return range > 0 ? std::trunc(top_ * ((raw - lowest) / range)) : 0; });
    return true;
  }

 private:
  struct Pull {
    std::shared_ptr<const DomainCounts> counts;
    double weight;
  };

  void pull(const NodeCountsPtr& pods, std::span<const NodeCountsPtr> exempt, const Symbol& topology_key,
            int64_t weight) {
    if (weight == 0) return;
    const TermCounts counts(cluster_, pods, exempt, topology_key);
    if (counts.total() == 0) return;
    pulls_.push_back({counts.all(), static_cast<double>(weight)});
    for (const auto& each : counts.exempt()) pulls_.push_back({each, static_cast<double>(-weight)});
  }

  const Cluster& cluster_;
  InterPodAffinityArgs args_;
  bool legacy_;
  int top_;
  AffinityTerms own_terms_;
  std::vector<Pull> pulls_;
};

}  // namespace

std::unique_ptr<NormalizedScorer> inter_pod_affinity_scorer(const Cluster& cluster, const PluginArgs& args) {
  return std::make_unique<InterPodAffinityScorer>(cluster, args);
}

}  // namespace berth::plugins
