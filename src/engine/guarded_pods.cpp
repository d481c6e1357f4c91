#include "engine/guarded_pods.h"

#include "cluster/cluster.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

bool guard_alike(const PodDisruptionBudget& a, const PodDisruptionBudget& b) {
  return a.disruptions_allowed == b.disruptions_allowed && a.selector == b.selector &&
         a.disrupted_pods == b.disrupted_pods;
}

}  // namespace

void GuardedPods::start(int32_t priority) {
  priority_ = priority;
  nodes_.resize(cluster_.nodes().capacity());
  const auto forget = [this](NodeId node) { nodes_[node].above = INT32_MAX; };
  Map<ObjectKey, std::vector<std::shared_ptr<const PodDisruptionBudget>>> changed;
  const auto note = [&](const ObjectStore::BudgetChange& change) {
    const std::array sides = {as<PodDisruptionBudget>(change.first), as<PodDisruptionBudget>(change.second)};
    if (sides[0] && sides[1] && guard_alike(*sides[0], *sides[1])) return;
    for (const auto& side : sides) {
      if (!side || !side->selector) continue;
      auto& known = changed[side->meta.key()];
      if (known.empty() || known.back()->selector != side->selector) known.push_back(side);
    }
  };
  const Usage::Changes& of_usage = cluster_.usage().changes();
  const ObjectStore::BudgetChanges& of_budgets = cluster_.objects().budget_changes();
  if (!of_usage.replay(usage_version_, SIZE_MAX, forget) ||
      !of_budgets.replay(budgets_version_, SIZE_MAX, note))
    std::ranges::fill(nodes_, Entry());
  usage_version_ = of_usage.version();
  budgets_version_ = of_budgets.version();
  const WorkMeter::Unlimited unlimited(cluster_.work());
  for (const auto& [key, budgets] : changed) {
    for (const auto& budget : budgets)
      cluster_.pods().for_each_candidate({&key.ns, 1}, *budget->selector,
                                         [&](const PodInfo& pod) { forget(pod.node); });
  }
}

const GuardedPods::Marks& GuardedPods::on(NodeId node) {
  Entry& entry = nodes_[node];
  if (priority_ <= entry.above || priority_ > entry.up_to) find(node, entry);
  return entry.marks;
}

// Not every preemptor may take a gang's member or a mirror pod, so those spend no budget here.
void GuardedPods::find(NodeId node, Entry& entry) const {
  entry = {.above = INT32_MIN};
  const auto& pods = cluster_.nodes().pods(node);
  if (pods.size() > kMostPods) return;
  std::vector<Victim> potentials;
  for (const PodInfo* each : pods) {
    if (const int32_t priority = each->pod->priority(); priority >= priority_) {
      entry.up_to = std::min(entry.up_to, priority);
    } else {
      entry.above = std::max(entry.above, priority);
      if (each->spec().gang.empty() && each->meta().controller->kind != "Node")
        potentials.push_back({each->pod});
    }
  }
  sort_victims(potentials);
  name_broken_budgets(cluster_.objects(), potentials);
  for (const Victim& each : potentials) {
    if (!each.broken_budgets.empty())
      entry.marks.set(std::ranges::find(pods, each.pod, &PodInfo::pod) - pods.begin());
  }
}

}  // namespace berth::engine
