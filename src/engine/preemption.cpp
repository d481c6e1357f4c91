#include "engine/preemption.h"

#include <cassert>

#include "cluster/cluster.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

using Outcome = Preemption::Outcome;

constexpr ReasonCode kNotHelpful{"PreemptionNotHelpful", "Preemption is not helpful for scheduling",
                                 ReasonCode::Preemption::Useless, kWakeOnNodes};

// The extenders' version of each candidate that still is one.
std::vector<Candidate> as_advised(const std::vector<Candidate>& candidates, std::vector<Candidate> advised) {
  std::erase_if(advised, [&](const Candidate& each) {
    return each.victims.empty() ||
           std::ranges::find(candidates, each.node, &Candidate::node) == candidates.end();
  });
  for (Candidate& each : advised) sort_victims(each.victims);
  return advised;
}

bool victims_are_leaving(const Cluster& cluster, Filtering& filtering, const Pod& pod,
                         const NodeSet& worth_trying) {
  const NodeId node = cluster.nodes().find(pod.status.nominated_node);
  if (node == kNoNode) return false;
  if (filtering.awaits_release(node)) return true;
  return worth_trying.contains(node) && has_leaving_victims(cluster, pod, node);
}

void count_obstacle(Tally& obstacles, const Rejection& rejection, int nodes) {
  for (const Reason& reason : rejection.reasons) obstacles.add(rejection.plugin, reason, nodes);
}

}  // namespace

Preemption Preempting::plan(const PodInfo& pod, const NodeSet& nodes, const Advice* advice) {
  if (pod.spec().preemption_policy == PreemptionPolicy::Never) return {Outcome::Forbidden};
  if (victims_are_leaving(cluster_, filtering_, *pod.pod, nodes)) return {Outcome::VictimsLeaving};

  Preemption none{Outcome::NoCandidates};
  const auto tried = static_cast<int>(nodes.count());
  none.obstacles.add("DefaultPreemption", {&kNotHelpful}, cluster_.nodes().count() - tried);
  if (tried == 0 || !cluster_.pods().has_priority_below(pod.pod->priority())) {
    count_obstacle(none.obstacles, no_victims(), tried);
    return none;
  }
  gangs_.emplace(cluster_, *pod.pod);
  if (advice == nullptr) {
    const std::optional<Candidate> chosen = least_harmful(pod, nodes, none.obstacles);
    return chosen ? planned(pod, *chosen) : none;
  }

  std::vector<Candidate> candidates = all_candidates(pod, nodes, none.obstacles);
  if (candidates.empty()) return none;
  if (advice->candidates) candidates = as_advised(candidates, *advice->candidates);
  if (candidates.empty()) return {Outcome::Vetoed};
  for (size_t left = candidates.size(); left > 1; --left)
    std::swap(candidates[left - 1], candidates[random_.below(left)]);
  std::ranges::stable_sort(candidates, {}, harm_of);
  Preemption plan = planned(pod, candidates.front());
  plan.candidates = std::move(candidates);
  return plan;
}

std::optional<Candidate> Preempting::try_node(const PodInfo& pod, NodeId node, Tally& obstacles) {
  ++nodes_tried_;
  Eviction eviction = choose_victims(cluster_, filtering_, *gangs_, pod, node);
  count_obstacle(obstacles, eviction.obstacle, 1);
  if (eviction.candidate.victims.empty()) return std::nullopt;
  return std::move(eviction.candidate);
}

std::vector<Candidate> Preempting::all_candidates(const PodInfo& pod, const NodeSet& nodes,
                                                  Tally& obstacles) {
  std::vector<Candidate> candidates;
  for (const NodeId node : nodes) {
    if (std::optional<Candidate> candidate = try_node(pod, node, obstacles))
      candidates.push_back(std::move(*candidate));
  }
  return candidates;
}

// Tries the nodes by the least harm that each could do, until none could beat the best so far.
std::optional<Candidate> Preempting::least_harmful(const PodInfo& pod, const NodeSet& nodes,
                                                   Tally& obstacles) {
  bounds_.start(pod.pod->priority(), filtering_.needs());
  untried_.clear();
  NodeSet hopeless = nodes;
  for (const NodeId node : nodes) {
    const std::optional<Harm> least = bounds_.least(node);
    if (!least) continue;
    untried_.push_back({*least, random_.next(), node});
    hopeless.erase(node);
  }

  Best best;
  try_in_order(pod, AtBudget::Stop, best, obstacles);
  if (best.has_met_budget) {
    bound_by_budgets(pod);
    try_in_order(pod, AtBudget::GoOn, best, obstacles);
  }
  if (!best.candidate) {
    [[maybe_unused]] const std::vector<Candidate> none = all_candidates(pod, hopeless, obstacles);
    assert(none.empty());
  }
  return std::move(best.candidate);
}

void Preempting::try_in_order(const PodInfo& pod, AtBudget at_budget, Best& best, Tally& obstacles) {
  const auto try_rank = [&](Rank rank) {
    std::optional<Candidate> candidate = try_node(pod, rank.node, obstacles);
    if (!candidate) return;
    assert(rank.harm <= harm_of(*candidate));
    rank.harm = harm_of(*candidate);
    best.has_met_budget |= candidate->budget_violations > 0;
    if (best.candidate && best.rank < rank) return;
    best.candidate = std::move(candidate);
    best.rank = rank;
  };
  const auto stops = [&] { return at_budget == AtBudget::Stop && best.has_met_budget; };
  // The first often meets its bound, and then there is nothing to put in order.
  if (const auto first = std::ranges::min_element(untried_); first != untried_.end()) {
    try_rank(std::exchange(*first, untried_.back()));
    untried_.pop_back();
    if (best.candidate) std::erase_if(untried_, [&](const Rank& rank) { return best.rank < rank; });
  }
  if (stops()) return;
  std::ranges::make_heap(untried_, std::greater());
  for (; !untried_.empty() && !stops() && (!best.candidate || untried_.front() < best.rank);
       untried_.pop_back()) {
    try_rank(untried_.front());
    std::ranges::pop_heap(untried_, std::greater());
  }
}

// Where devices must be freed, budgets are spent by another rule.
void Preempting::bound_by_budgets(const PodInfo& pod) {
  if (untried_.empty()) return;
  const bool has_devices = !cluster_.objects().all(Kind::ResourceSlice).empty();
  guarded_.start(pod.pod->priority());
  for (Rank& rank : untried_) {
    if (!has_devices || !filtering_.must_keep_budgets(rank.node))
      rank.harm = bounds_.least(rank.node, guarded_.on(rank.node));
  }
}

Preemption Preempting::planned(const PodInfo& pod, const Candidate& chosen) {
  Preemption plan{Outcome::Planned, {}, chosen.node, chosen.victims};
  gangs_->add_rest(plan.victims);
  plan.is_in_message = cluster_.features().has(Feature::MessageTellsOfVictims);
  for (const auto& [key, nomination] : cluster_.nominations()) {
    if (nomination.node == chosen.node && nomination.pod.pod->priority() < pod.pod->priority())
      plan.displaced.push_back(nomination.pod.pod);
  }
  return plan;
}

}  // namespace berth::engine
