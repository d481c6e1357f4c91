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

Harm harm_of(const Candidate& candidate) {
  constexpr int64_t kMakesPositive = int64_t{1} << 31;  // so that one more victim never lowers the sum
  const Pod& first = *candidate.victims.front().pod;
  Harm harm{candidate.budget_violations, first.priority(), 0, candidate.victims.size(),
            -start_of(first).time_since_epoch()};
  for (const Victim& victim : candidate.victims) harm.priority_sum += victim.pod->priority() + kMakesPositive;
  return harm;
}

// Drawn at random among equals.
const Candidate& least_harmful(const std::vector<Candidate>& candidates, Random& random) {
  const Candidate* chosen = &candidates.front();
  Harm least = harm_of(*chosen);
  uint64_t ties = 0;
  for (const Candidate& candidate : candidates) {
    const Harm harm = harm_of(candidate);
    if (harm > least) continue;
    ties = harm == least ? ties + 1 : 1;
    least = harm;
    if (random.below(ties) == 0) chosen = &candidate;
  }
  return *chosen;
}

// The extenders' version of each candidate that still is one.
std::vector<Candidate> as_advised(const std::vector<Candidate>& candidates, std::vector<Candidate> advised) {
  std::erase_if(advised, [&](const Candidate& each) {
    return each.victims.empty() ||
           std::ranges::find(candidates, each.node, &Candidate::node) == candidates.end();
  });
  for (Candidate& each : advised) {
    std::ranges::sort(each.victims, more_important,
                      [](const Victim& victim) -> const Pod& { return *victim.pod; });
  }
  return advised;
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
                           const NodeSet& nodes, const Advice* advice, Random& random) {
  if (pod.spec().preemption_policy == PreemptionPolicy::Never) return {Outcome::Forbidden};
  if (victims_are_leaving(cluster, *pod.pod, nodes)) return {Outcome::VictimsLeaving};

  Preemption plan{Outcome::NoCandidates};
  const auto tried = static_cast<int>(nodes.count());
  plan.obstacles.add("DefaultPreemption", {&kNotHelpful}, cluster.nodes().count() - tried);
  if (!cluster.pods().has_priority_below(pod.pod->priority())) {
    count_obstacle(plan.obstacles, no_victims(), tried);
    return plan;
  }

  std::vector<Candidate> candidates;
  for (const NodeId node : nodes) {
    Eviction eviction = choose_victims(cluster, filtering, pod, node);
    count_obstacle(plan.obstacles, eviction.obstacle, 1);
    if (!eviction.candidate.victims.empty()) candidates.push_back(std::move(eviction.candidate));
  }
  if (candidates.empty()) return plan;
  if (advice != nullptr && advice->candidates) candidates = as_advised(candidates, *advice->candidates);
  if (candidates.empty()) return {Outcome::Vetoed};

  const Candidate& chosen = least_harmful(candidates, random);
  plan = {Outcome::Planned, {}, chosen.node, chosen.victims, displaced_by(cluster, *pod.pod, chosen.node)};
  if (advice != nullptr) {
    std::ranges::sort(candidates, {}, harm_of);
    plan.candidates = std::move(candidates);
  }
  return plan;
}

}  // namespace berth
