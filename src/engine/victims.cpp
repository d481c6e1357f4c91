#include "engine/victims.h"

#include <map>
#include <set>

#include "cluster/cluster.h"
#include "cluster/devices/claim_release.h"

namespace berth::engine {
namespace {

constexpr ReasonCode kBudgetsForbid{"DisruptionBudget",
                                    "node(s) had devices that only breaking a disruption budget would free",
                                    ReasonCode::Preemption::Useless, wake_on(ClusterEvent::Devices)};

struct PotentialVictim {
  const PodInfo* info;
  const VictimGangs::Terms* gang = nullptr;
  std::vector<Symbol> broken_budgets;
  bool evicted = false;
  bool breaks_gang = false;  // its whole gang goes
};

const Pod& pod_of(const PotentialVictim& potential) { return *potential.info->pod; }
const Pod& pod_of(const Victim& victim) { return *victim.pod; }

// Spends each budget on the potential victims in order, as if all were evicted.
template <class Potential>
void find_broken_budgets(const ObjectStore& objects, std::span<Potential> potentials) {
  if (objects.all(Kind::PodDisruptionBudget).empty()) return;
  Map<ObjectKey, int> spent;
  for (Potential& potential : potentials) {
    const ObjectMeta& pod = pod_of(potential).meta;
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

// Of a gang that may not be broken, only as many as it can spare. To delete a mirror pod frees nothing, and a
// gang would lose the member that counted on that.
std::vector<PotentialVictim> potential_victims(const Cluster& cluster, VictimGangs& gangs, const PodInfo& pod,
                                               NodeId node) {
  std::vector<PotentialVictim> potentials;
  for (const PodInfo* other : cluster.nodes().pods(node)) {
    if (other->pod->priority() >= pod.pod->priority()) continue;
    if (!pod.spec().gang.empty() && other->meta().controller->kind == "Node") continue;
    potentials.push_back({other, gangs.of(*other->pod)});
  }
  const auto is_guarded = [](const PotentialVictim& each) {
    return each.gang != nullptr && !each.gang->may_break;
  };
  if (std::ranges::none_of(potentials, is_guarded)) return potentials;
  std::ranges::sort(potentials,
                    [](const auto& a, const auto& b) { return more_important(pod_of(b), pod_of(a)); });
  std::map<const VictimGangs::Terms*, int> taken;
  std::vector<PotentialVictim> allowed;
  for (const PotentialVictim& each : potentials) {
    if (!is_guarded(each) || ++taken[each.gang] <= each.gang->spare) allowed.push_back(each);
  }
  return allowed;
}

bool is_given_back_before(const PotentialVictim& a, const PotentialVictim& b) {
  if ((a.gang == nullptr) != (b.gang == nullptr) && pod_of(a).priority() == pod_of(b).priority())
    return a.gang != nullptr;
  return more_important(pod_of(a), pod_of(b));
}

// All that are to be tried must be off the node in the overlay.
void give_back(Filtering& filtering, NodeId node, std::span<PotentialVictim> potentials, Overlay& overlay) {
  for (const bool breaks_budget : {true, false}) {
    for (PotentialVictim& potential : potentials) {
      if (potential.broken_budgets.empty() == breaks_budget || potential.breaks_gang) continue;
      overlay.add(*potential.info);
      potential.evicted = !filtering.fits(node, overlay).fits();
      if (potential.evicted) overlay.remove(*potential.info);
    }
  }
}

// Marks the members of each gang that loses more than it can spare. Returns whether there was a new one.
bool break_gangs(std::span<PotentialVictim> potentials) {
  std::map<const VictimGangs::Terms*, int> lost;
  for (const PotentialVictim& each : potentials) {
    if (each.gang != nullptr && each.evicted && !each.breaks_gang) ++lost[each.gang];
  }
  bool any = false;
  for (PotentialVictim& each : potentials) {
    const int* count = lost.empty() ? nullptr : lookup(lost, each.gang);
    if (count != nullptr && *count > each.gang->spare) any = each.evicted = each.breaks_gang = true;
  }
  return any;
}

VictimSum members_elsewhere(std::span<const PotentialVictim> potentials) {
  VictimSum sum;
  std::set<const VictimGangs::Terms*> counted_gangs;
  for (const PotentialVictim& each : potentials) {
    if (!each.breaks_gang) continue;
    if (counted_gangs.insert(each.gang).second) {
      sum.count += each.gang->whole.count;
      sum.priority_sum += each.gang->whole.priority_sum;
      sum.highest_priority = std::max(sum.highest_priority, each.gang->whole.highest_priority);
      sum.budget_violations += each.gang->whole.budget_violations;
    }
    --sum.count;
    sum.priority_sum -= pod_of(each).priority();
    sum.budget_violations -= each.broken_budgets.empty() ? 0 : 1;
  }
  sum.budget_violations = std::max<int64_t>(sum.budget_violations, 0);
  return sum;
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

void sort_victims(std::vector<Victim>& victims) {
  std::ranges::sort(victims, more_important, [](const Victim& each) -> const Pod& { return *each.pod; });
}

void name_broken_budgets(const ObjectStore& objects, std::span<Victim> victims) {
  find_broken_budgets(objects, victims);
}

bool has_leaving_victims(const Cluster& cluster, const Pod& pod, NodeId node) {
  return std::ranges::any_of(cluster.nodes().pods(node), [&pod](const PodInfo* other) {
    return other->pod->priority() < pod.priority() && other->meta().terminating &&
           other->pod->status.preempted;
  });
}

void remove_victim(Cluster& cluster, const Pod& victim) {
  cluster.erase(Kind::Pod, victim.meta.key());
  release_resource_claims(cluster, victim);
  for (const SelectingObject* group : cluster.objects().selecting(Kind::PodDisruptionBudget, victim.meta)) {
    const auto& stored = static_cast<const PodDisruptionBudget&>(*group);
    if (stored.disruptions_allowed <= 0) continue;
    auto budget = std::make_shared<PodDisruptionBudget>(stored);
    --budget->disruptions_allowed;
    cluster.put(budget);
  }
}

Eviction choose_victims(const Cluster& cluster, Filtering& filtering, VictimGangs& gangs, const PodInfo& pod,
                        NodeId node) {
  std::vector<PotentialVictim> potentials = potential_victims(cluster, gangs, pod, node);
  if (potentials.empty()) return {{}, no_victims()};
  Overlay overlay;
  for (const PotentialVictim& each : potentials) overlay.remove(*each.info);
  if (Rejection rejection = filtering.fits(node, overlay); !rejection.fits())
    return {{}, std::move(rejection)};

  std::ranges::sort(potentials, is_given_back_before);
  find_broken_budgets(cluster.objects(), std::span(potentials));
  give_back(filtering, node, potentials, overlay);
  // The rest of a broken gang frees room, for which others may stay after all.
  while (!cluster.gangs().empty() && break_gangs(potentials)) {
    Overlay anew;
    for (const PotentialVictim& each : potentials) anew.remove(*each.info);
    give_back(filtering, node, potentials, anew);
  }
  const VictimSum elsewhere = members_elsewhere(potentials);
  if (elsewhere.budget_violations > 0 && filtering.must_keep_budgets(node))
    return {{}, {"DefaultPreemption", {{&kBudgetsForbid}}}};

  const auto breaks_one = [](const PotentialVictim& each) {
    return each.evicted && !each.broken_budgets.empty();
  };
  if (std::ranges::any_of(potentials, breaks_one) && filtering.must_keep_budgets(node)) {
    // So far the budgets were spent on pods that stay, too.
    std::erase_if(potentials, [](const PotentialVictim& each) { return !each.evicted; });
    for (PotentialVictim& victim : potentials) victim.broken_budgets.clear();
    find_broken_budgets(cluster.objects(), std::span(potentials));
    if (std::ranges::any_of(potentials, breaks_one)) return {{}, {"DefaultPreemption", {{&kBudgetsForbid}}}};
  }
  Candidate candidate{.node = cluster.nodes().name(node), .elsewhere = elsewhere};
  for (PotentialVictim& potential : potentials) {
    if (!potential.evicted) continue;
    candidate.budget_violations += potential.broken_budgets.empty() ? 0 : 1;
    candidate.victims.push_back({potential.info->pod, std::move(potential.broken_budgets)});
  }
  if (candidate.victims.empty()) return {{}, no_victims()};
  if (!cluster.gangs().empty()) sort_victims(candidate.victims);
  return {std::move(candidate), {}};
}

}  // namespace berth::engine
