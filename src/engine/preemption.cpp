#include "engine/preemption.h"

#include "cluster/cluster.h"
#include "engine/victims.h"

namespace berth {
namespace {

using Outcome = Preemption::Outcome;

constexpr ReasonCode kNotHelpful{"PreemptionNotHelpful", "Preemption is not helpful for scheduling"};

// Less is better, and each field outranks the next.
struct Harm {
  int64_t broken_budgets = 0;
  int32_t highest_priority = 0;
  int64_t priority_sum = 0;
  size_t victims = 0;
  Duration seniority{};  // of the oldest victim of the highest priority

  auto operator<=>(const Harm&) const = default;
};

Harm harm_of(const std::vector<Victim>& victims) {
  constexpr int64_t kMakesPositive = int64_t{1} << 31;  // so that one more victim never lowers the sum
  const Pod& first = *victims.front().pod;
  Harm harm{.highest_priority = first.priority(),
            .victims = victims.size(),
            .seniority = -start_of(first).time_since_epoch()};
  for (const Victim& victim : victims) {
    harm.broken_budgets += victim.broken_budgets.empty() ? 0 : 1;
    harm.priority_sum += victim.pod->priority() + kMakesPositive;
  }
  return harm;
}

bool victims_are_leaving(const Cluster& cluster, const Pod& pod, const NodeSet& worth_trying) {
  const NodeId node = cluster.nodes().find(pod.status.nominated_node);
  if (node == kNoNode || !worth_trying.contains(node)) return false;
  return std::ranges::any_of(cluster.nodes().pods(node), [&pod](const PodInfo* other) {
    return other->pod->priority() < pod.priority() && other->meta().terminating &&
           other->pod->status.preempted;
  });
}

std::vector<PodPtr> displaced_by(const Cluster& cluster, const Pod& pod, const Symbol& node) {
  std::vector<PodPtr> displaced;
  for (const auto& [key, nomination] : cluster.nominations()) {
    if (nomination.node == node && nomination.pod.pod->priority() < pod.priority())
      displaced.push_back(nomination.pod.pod);
  }
  return displaced;
}

void count_obstacle(Tally& obstacles, const Rejection& rejection, int nodes) {
  for (const Reason& reason : rejection.reasons) obstacles.add(rejection.plugin, reason, nodes);
}

}  // namespace

Preemption plan_preemption(const Cluster& cluster, Filtering& filtering, const PodInfo& pod,
                           const NodeSet& nodes, Random& random) {
  if (pod.spec().preemption_policy == PreemptionPolicy::Never) return {Outcome::Forbidden};
  if (victims_are_leaving(cluster, *pod.pod, nodes)) return {Outcome::VictimsLeaving};

  Preemption plan{Outcome::NoCandidates};
  const auto tried = static_cast<int>(nodes.count());
  plan.obstacles.add("DefaultPreemption", {&kNotHelpful}, cluster.nodes().count() - tried);
  if (!cluster.pods().has_priority_below(pod.pod->priority())) {
    count_obstacle(plan.obstacles, no_victims(), tried);
    return plan;
  }

  Harm least;
  uint64_t ties = 0;
  for (const NodeId node : nodes) {
    Eviction eviction = choose_victims(cluster, filtering, pod, node);
    count_obstacle(plan.obstacles, eviction.obstacle, 1);
    if (eviction.victims.empty()) continue;
    const Harm harm = harm_of(eviction.victims);
    if (ties > 0 && harm > least) continue;
    ties = harm == least ? ties + 1 : 1;
    least = harm;
    if (random.below(ties) != 0) continue;
    plan.node = cluster.nodes().name(node);
    plan.victims = std::move(eviction.victims);
  }
  if (ties == 0) return plan;
  return {
      Outcome::Planned, {}, plan.node, std::move(plan.victims), displaced_by(cluster, *pod.pod, plan.node)};
}

}  // namespace berth
