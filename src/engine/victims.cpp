#include "engine/victims.h"

#include "cluster/cluster.h"

namespace berth {
namespace {

struct Suspect {
  const PodInfo* pod;
  std::vector<Symbol> broken_budgets;
  bool evicted = false;
};

// Spends each budget on the suspects in order, as if all were evicted.
void find_broken_budgets(const ObjectStore& objects, std::vector<Suspect>& suspects) {
  if (objects.all(Kind::PodDisruptionBudget).empty()) return;
  Map<ObjectKey, int> spent;
  for (Suspect& suspect : suspects) {
    const ObjectMeta& pod = suspect.pod->meta();
    if (pod.labels->empty()) continue;
    for (const PodGroup* group : objects.selecting(Kind::PodDisruptionBudget, pod)) {
      const auto& budget = static_cast<const PodDisruptionBudget&>(*group);
      const bool counted_already =
          std::ranges::find(budget.disrupted_pods, pod.name) != budget.disrupted_pods.end();
      if (counted_already || budget.selector == Selector()) continue;
      if (++spent[budget.meta.key()] > budget.disruptions_allowed)
        suspect.broken_budgets.push_back(budget.meta.name);
    }
  }
}

}  // namespace

Time start_of(const Pod& pod) { return pod.status.start_time.value_or(Time::max()); }

bool more_important(const Pod& a, const Pod& b) {
  if (a.priority() != b.priority()) return a.priority() > b.priority();
  if (start_of(a) != start_of(b)) return start_of(a) < start_of(b);
  return std::tie(a.meta.ns, a.meta.name) < std::tie(b.meta.ns, b.meta.name);
}

Rejection no_victims() {
  static constexpr ReasonCode kNoVictims{"NoVictims", "No preemption victims found for incoming pod",
                                         ReasonCode::Preemption::Useless, kWakeOnNodes};
  return {"DefaultPreemption", {{&kNoVictims}}};
}

Eviction choose_victims(const Cluster& cluster, Filtering& filtering, const PodInfo& pod, NodeId node) {
  std::vector<Suspect> suspects;
  Overlay overlay;
  for (const PodInfo* other : cluster.nodes().pods(node)) {
    if (other->pod->priority() >= pod.pod->priority()) continue;
    suspects.push_back({other});
    overlay.remove(*other);
  }
  if (suspects.empty()) return {{}, no_victims()};
  if (Rejection rejection = filtering.fits(node, overlay); !rejection.fits())
    return {{}, std::move(rejection)};

  std::ranges::sort(suspects, more_important,
                    [](const Suspect& each) -> const Pod& { return *each.pod->pod; });
  find_broken_budgets(cluster.objects(), suspects);
  for (const bool breaks_budget : {true, false}) {
    for (Suspect& suspect : suspects) {
      if (suspect.broken_budgets.empty() == breaks_budget) continue;
      overlay.add(*suspect.pod);
      suspect.evicted = !filtering.fits(node, overlay).fits();
      if (suspect.evicted) overlay.remove(*suspect.pod);
    }
  }
  Candidate candidate{cluster.nodes().name(node)};
  for (Suspect& suspect : suspects) {
    if (!suspect.evicted) continue;
    candidate.budget_violations += suspect.broken_budgets.empty() ? 0 : 1;
    candidate.victims.push_back({suspect.pod->pod, std::move(suspect.broken_budgets)});
  }
  if (candidate.victims.empty()) return {{}, no_victims()};
  return {std::move(candidate), {}};
}

}  // namespace berth
