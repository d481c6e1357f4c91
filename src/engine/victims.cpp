#include "engine/victims.h"

#include "cluster/cluster.h"

namespace berth::engine {
namespace {

constexpr ReasonCode kBudgetsForbid{"DisruptionBudget",
                                    "node(s) had devices that only breaking a disruption budget would free",
                                    ReasonCode::Preemption::Useless, wake_on(ClusterEvent::Devices)};

struct PotentialVictim {
  const PodInfo* pod;
  std::vector<Symbol> broken_budgets;
  bool evicted = false;
};

// Spends each budget on the potential victims in order, as if all were evicted.
void find_broken_budgets(const ObjectStore& objects, std::vector<PotentialVictim>& potentials) {
  if (objects.all(Kind::PodDisruptionBudget).empty()) return;
  Map<ObjectKey, int> spent;
  for (PotentialVictim& potential : potentials) {
    const ObjectMeta& pod = potential.pod->meta();
    if (pod.labels->empty()) continue;
    for (const SelectingObject* group : objects.selecting(Kind::PodDisruptionBudget, pod)) {
      const auto& budget = static_cast<const PodDisruptionBudget&>(*group);
      const bool counted_already =
          std::ranges::find(budget.disrupted_pods, pod.name) != budget.disrupted_pods.end();
      if (counted_already || budget.selector == Selector()) continue;
      if (++spent[budget.meta.key()] > budget.disruptions_allowed)
        potential.broken_budgets.push_back(budget.meta.name);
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
  std::vector<PotentialVictim> potentials;
  Overlay overlay;
  for (const PodInfo* other : cluster.nodes().pods(node)) {
    if (other->pod->priority() >= pod.pod->priority()) continue;
    potentials.push_back({other});
    overlay.remove(*other);
  }
  if (potentials.empty()) return {{}, no_victims()};
  if (Rejection rejection = filtering.fits(node, overlay); !rejection.fits())
    return {{}, std::move(rejection)};

  std::ranges::sort(potentials, more_important,
                    [](const PotentialVictim& each) -> const Pod& { return *each.pod->pod; });
  find_broken_budgets(cluster.objects(), potentials);
  for (const bool breaks_budget : {true, false}) {
    for (PotentialVictim& potential : potentials) {
      if (potential.broken_budgets.empty() == breaks_budget) continue;
      overlay.add(*potential.pod);
      potential.evicted = !filtering.fits(node, overlay).fits();
      if (potential.evicted) overlay.remove(*potential.pod);
    }
  }
  const auto breaks_one = [](const PotentialVictim& each) {
    return each.evicted && !each.broken_budgets.empty();
  };
  if (std::ranges::any_of(potentials, breaks_one) && filtering.must_keep_budgets(node)) {
    // So far the budgets were spent on pods that stay, too.
    std::erase_if(potentials, [](const PotentialVictim& each) { return !each.evicted; });
    for (PotentialVictim& victim : potentials) victim.broken_budgets.clear();
    find_broken_budgets(cluster.objects(), potentials);
    if (std::ranges::any_of(potentials, breaks_one)) return {{}, {"DefaultPreemption", {{&kBudgetsForbid}}}};
  }
  Candidate candidate{cluster.nodes().name(node)};
  for (PotentialVictim& potential : potentials) {
    if (!potential.evicted) continue;
    candidate.budget_violations += potential.broken_budgets.empty() ? 0 : 1;
    candidate.victims.push_back({potential.pod->pod, std::move(potential.broken_budgets)});
  }
  if (candidate.victims.empty()) return {{}, no_victims()};
  return {std::move(candidate), {}};
}

}  // namespace berth::engine
