#include "engine/victims.h"

#include "cluster/cluster.h"

namespace berth {
namespace {

struct Candidate {
  const PodInfo* pod;
  std::vector<Symbol> broken_budgets;
  bool evicted = false;
};

bool more_important(const Candidate& first, const Candidate& second) {
  const Pod& a = *first.pod->pod;
  const Pod& b = *second.pod->pod;
  if (a.priority() != b.priority()) return a.priority() > b.priority();
  if (start_of(a) != start_of(b)) return start_of(a) < start_of(b);
  return std::tie(a.meta.ns, a.meta.name) < std::tie(b.meta.ns, b.meta.name);
}

// Spends each budget on the candidates in order, as if all were evicted.
void find_broken_budgets(const ObjectStore& objects, std::vector<Candidate>& candidates) {
  if (objects.all(Kind::PodDisruptionBudget).empty()) return;
  Map<ObjectKey, int> spent;
  for (Candidate& candidate : candidates) {
    const ObjectMeta& pod = candidate.pod->meta();
    if (pod.labels->empty()) continue;
    for (const PodGroup* group : objects.selecting(Kind::PodDisruptionBudget, pod)) {
      const auto& budget = static_cast<const PodDisruptionBudget&>(*group);
      const bool counted_already =
          std::ranges::find(budget.disrupted_pods, pod.name) != budget.disrupted_pods.end();
      if (counted_already || budget.selector == Selector()) continue;
      if (++spent[budget.meta.key()] > budget.disruptions_allowed)
        candidate.broken_budgets.push_back(budget.meta.name);
    }
  }
}

}  // namespace

Time start_of(const Pod& pod) { return pod.status.start_time.value_or(Time::max()); }

Rejection no_victims() {
  static constexpr ReasonCode kNoVictims{"NoVictims", "No preemption victims found for incoming pod"};
  return {"DefaultPreemption", {{&kNoVictims}}};
}

Eviction choose_victims(const Cluster& cluster, Filtering& filtering, const PodInfo& pod, NodeId node) {
  std::vector<Candidate> candidates;
  Overlay overlay;
  for (const PodInfo* other : cluster.nodes().pods(node)) {
    if (other->pod->priority() >= pod.pod->priority()) continue;
    candidates.push_back({other});
    overlay.remove(*other);
  }
  if (candidates.empty()) return {{}, no_victims()};
  if (Rejection rejection = filtering.fits(node, overlay); !rejection.fits())
    return {{}, std::move(rejection)};

  std::ranges::sort(candidates, more_important);
  find_broken_budgets(cluster.objects(), candidates);
  for (const bool breaks_budget : {true, false}) {
    for (Candidate& candidate : candidates) {
      if (candidate.broken_budgets.empty() == breaks_budget) continue;
      overlay.add(*candidate.pod);
      candidate.evicted = !filtering.fits(node, overlay).fits();
      if (candidate.evicted) overlay.remove(*candidate.pod);
    }
  }
  Eviction eviction;
  for (Candidate& candidate : candidates) {
    if (candidate.evicted)
      eviction.victims.push_back({candidate.pod->pod, std::move(candidate.broken_budgets)});
  }
  if (eviction.victims.empty()) eviction.obstacle = no_victims();
  return eviction;
}

}  // namespace berth
