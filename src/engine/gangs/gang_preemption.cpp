// The gang search's half that evicts. Each member takes the least harmful node in its turn. What a later
// member's victims free may make an earlier one's needless, so those are then given back.
#include "engine/gangs/gang_search.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

Harm harm_of_all(const std::vector<Victim>& victims) {
  if (victims.empty()) return {.highest_priority = INT32_MIN};
  Candidate all{.victims = victims};
  sort_victims(all.victims);
  all.budget_violations =
      std::ranges::count_if(all.victims, [](const Victim& each) { return !each.broken_budgets.empty(); });
  return harm_of(all);
}

void keep_least_harmful(std::optional<GangTrial>& best, std::optional<GangTrial> trial) {
  if (trial && trial->is_enough && (!best || harm_of_all(trial->victims) < harm_of_all(best->victims)))
    best = std::move(trial);
}

std::optional<Preemption> plan_in(Decision decision) {
  if (!decision.failure || decision.failure->preemption.outcome != Preemption::Outcome::Planned)
    return std::nullopt;
  return std::move(decision.failure->preemption);
}

PodPtr without_nomination(const PodPtr& pod) {
  if (pod->status.nominated_node.empty()) return pod;
  auto copy = std::make_shared<Pod>(*pod);
  copy->status.nominated_node = {};
  return copy;
}

}  // namespace

bool GangSearch::awaits_victims() {
  return std::ranges::any_of(members_, [&](const PodPtr& pod) {
    const NodeId node =
        pod->status.nominated_node.empty() ? kNoNode : cluster_.nodes().find(pod->status.nominated_node);
    return node != kNoNode && engine_of_(*pod).awaits_victims(pod, node);
  });
}

// Evictions seldom lower the harm on another node. So the first whose harm is still the least is taken, and
// the others are not asked again.
std::optional<Preemption> GangSearch::least_harmful_of(NodesByHarm& nodes, const PodPtr& pod) {
  NodeSet only;
  while (!nodes.empty()) {
    const NodeId node = nodes.top().second;
    nodes.pop();
    only.clear(cluster_.nodes().capacity());
    only.insert(node);
    std::optional<Preemption> plan =
        plan_in(decide(pod, {.only = &only, .diagnoses = true, .preempts = true}));
    if (!plan) continue;
    nodes.emplace(harm_of_all(plan->victims), node);
    if (nodes.top().second == node) return plan;
  }
  return std::nullopt;
}

// Where the victims are gangs, one search tries every node. Many members that are alike share one.
std::optional<Preemption> GangSearch::plan_preemption(const PodPtr& pod, const NodeSet* only) {
  constexpr int kFewMembers = 16;
  if (only != nullptr || members_of_spec_[pod->spec] <= kFewMembers)
    return plan_in(decide(pod, {.only = only, .diagnoses = true, .preempts = true}));
  NodesByHarm& nodes = nodes_by_harm_[pod->spec];
  if (std::optional<Preemption> plan = least_harmful_of(nodes, pod)) return plan;
  // With advice, a plan lists all its candidates.
  std::optional<Preemption> plan = plan_in(engine_of_(*pod).decide(pod, Advice()));
  for (const Candidate& each : plan ? std::span(plan->candidates) : std::span<Candidate>())
    nodes.emplace(harm_of(each), cluster_.nodes().find(each.node));
  return plan;
}

void GangSearch::evict_for(const Preemption& plan, GangTrial& trial) {
  ++trial.preemptions[plan.node];
  for (const Victim& victim : plan.victims) {
    const GangKey gang = gang_of(*victim.pod);
    remove_victim(cluster_, *victim.pod);
    trial.victims.push_back(victim);
    if (gang.gang.empty() || victim.pod->meta.terminating) continue;
    const GangStanding left = cluster_.gangs().standing(gang);
    if (left.placed == 0 && left.group != nullptr && (left.minimum() > 1 || left.group->is_disrupted_whole))
      trial.broken_gangs.insert(gang);
  }
}

// A gang that is broken frees room on all its nodes, which the members before had not counted on.
void GangSearch::spare_gangs(const Method& method, GangTrial& trial) {
  constexpr size_t kMostTried = 8;
  Method gentle = method;
  gentle.preempts = false;
  const std::vector<GangKey> gangs(trial.broken_gangs.begin(), trial.broken_gangs.end());
  for (const GangKey& gang : std::span(gangs).first(std::min(gangs.size(), kMostTried))) {
    std::vector<Victim> others = trial.victims;
    std::erase_if(others, [&](const Victim& each) { return gang_of(*each.pod) == gang; });
    GangTrial without = run(gentle, others);
    if (!without.is_enough) continue;
    trial.placements = std::move(without.placements);
    trial.victims = std::move(others);
    trial.broken_gangs.erase(gang);
  }

  std::vector<Victim> of_gangs = trial.victims;
  std::erase_if(of_gangs,
                [&](const Victim& each) { return !trial.broken_gangs.contains(gang_of(*each.pod)); });
  if (!of_gangs.empty() && of_gangs.size() < trial.victims.size()) {
    GangTrial again = run(method, of_gangs);
    again.broken_gangs.insert(trial.broken_gangs.begin(), trial.broken_gangs.end());
    if (again.is_enough && harm_of_all(again.victims) < harm_of_all(trial.victims)) trial = std::move(again);
  }
  trial.preemptions.clear();  // no node's victims are known to be the fewest any more
}

std::optional<std::vector<Placement>> GangSearch::place_as_planned(std::span<const Placement> planned,
                                                                   std::span<const Victim> gone) {
  const Cluster::Transaction transaction(cluster_);
  for (const Victim& victim : gone) remove_victim(cluster_, *victim.pod);
  std::vector<Placement> placements;
  NodeSet only;
  for (const Placement& each : planned) {
    only.clear(cluster_.nodes().capacity());
    only.insert(cluster_.nodes().find(each.node));
    Decision decision = decide(each.pod, {.only = &only});
    if (decision.failure) return std::nullopt;
    cluster_.assume(placements.emplace_back(std::move(decision.placement)));
  }
  return placements;
}

void GangSearch::adopt_if_possible(std::span<const Placement> planned, std::vector<Victim> victims,
                                   GangTrial& trial) {
  std::optional<std::vector<Placement>> placements = place_as_planned(planned, victims);
  if (!placements) return;
  trial.placements = std::move(*placements);
  trial.victims = std::move(victims);
}

// Node by node, and then once for all, since a rule can reach across nodes.
void GangSearch::spare_pods(GangTrial& trial) {
  Map<Symbol, std::vector<Placement>> members_on;
  for (const Placement& each : trial.placements) members_on[each.node].push_back(each);
  sort_victims(trial.victims);
  std::ranges::stable_partition(trial.victims,
                                [](const Victim& each) { return !each.broken_budgets.empty(); });
  std::map<Symbol, std::vector<Victim>> victims_on;
  for (const Victim& victim : trial.victims)
    victims_on[cluster_.nodes().name(cluster_.pods().find(victim.pod->meta.key())->node)].push_back(victim);

  std::vector<Victim> needed;
  for (auto& [node, victims] : victims_on) {
    const int* preemptions = lookup(trial.preemptions, node);
    const bool are_fewest = preemptions != nullptr && *preemptions == 1;
    for (size_t index = 0; index < victims.size() && !are_fewest;) {
      std::vector<Victim> others = victims;
      others.erase(others.begin() + static_cast<ptrdiff_t>(index));
      if (trial.broken_gangs.contains(gang_of(*victims[index].pod)) ||
          !place_as_planned(members_on[node], others)) {
        ++index;
      } else {
        victims = std::move(others);
      }
    }
    std::ranges::move(victims, std::back_inserter(needed));
  }
  if (needed.size() < trial.victims.size()) adopt_if_possible(trial.placements, std::move(needed), trial);
}

// Returns whether all of them fit, and leaves the cluster and the members as they were if not.
bool GangSearch::move_members(std::span<Placement* const> members, const NodeSet& within) {
  Cluster::Transaction transaction(cluster_);
  for (const Placement* each : members) remove_victim(cluster_, *each->pod);
  std::vector<Placement> moved;
  for (const Placement* each : members) {
    Decision decision = decide(each->pod, {.only = &within});
    if (decision.failure) return false;
    cluster_.assume(moved.emplace_back(std::move(decision.placement)));
  }
  for (size_t index = 0; index < members.size(); ++index) *members[index] = std::move(moved[index]);
  transaction.commit();
  return true;
}

// A node keeps its victims if its members fit into what those of other nodes leave over. The node of the most
// important victim is tried first.
void GangSearch::spare_nodes(GangTrial& trial) {
  sort_victims(trial.victims);
  const auto node_of = [this](const Victim& each) {
    return cluster_.pods().find(each.pod->meta.key())->node;
  };
  std::vector<NodeId> nodes;
  for (const Victim& victim : trial.victims) {
    if (!trial.broken_gangs.contains(gang_of(*victim.pod))) nodes.push_back(node_of(victim));
  }
  std::vector<Placement> placements = trial.placements;
  Map<NodeId, std::vector<Placement*>> members_on;
  for (Placement& each : placements) members_on[cluster_.nodes().find(each.node)].push_back(&each);
  if (members_on.size() < 2) return;

  NodeSet usable = cluster_.nodes().present();
  {
    const Cluster::Transaction transaction(cluster_);
    for (const Victim& victim : trial.victims) remove_victim(cluster_, *victim.pod);
    for (const Placement& each : placements) cluster_.assume(each);
    Set<NodeId> tried;
    for (const NodeId node : nodes) {
      if (!tried.insert(node).second) continue;
      const std::vector<Placement*> members = members_on[node];
      usable.erase(node);
      if (members.empty() || !move_members(members, usable)) {
        usable.insert(node);
        continue;
      }
      for (Placement* each : members) members_on[cluster_.nodes().find(each->node)].push_back(each);
    }
  }
  std::vector<Victim> needed = trial.victims;
  const auto is_spared = [&](const Victim& each) {
    return !usable.contains(node_of(each)) && !trial.broken_gangs.contains(gang_of(*each.pod));
  };
  if (std::erase_if(needed, is_spared) > 0) adopt_if_possible(placements, std::move(needed), trial);
}

std::optional<GangTrial> GangSearch::preempt_within(const NodeSet* first_within) {
  // The smallest members make up the minimum with the fewest victims.
  std::vector<PodPtr> order = members_;
  if (!is_uniform_) std::ranges::rotate(order, order.end() - wanted_);
  std::optional<GangTrial> best;
  for (const bool packs : {false, true}) {
    if (packs && is_uniform_) break;
    const Method method{order, first_within, wanted_, packs, true};
    GangTrial trial = run(method);
    if (!trial.is_enough) continue;
    if (!trial.broken_gangs.empty()) spare_gangs(method, trial);
    spare_pods(trial);
    spare_nodes(trial);
    keep_least_harmful(best, std::move(trial));
  }
  return best;
}

std::optional<GangTrial> GangSearch::preempt() {
  constexpr int kMostDomainsCompared = 16;
  std::ranges::transform(members_, members_.begin(), without_nomination);
  sort_members();
  for (const PodPtr& pod : members_) ++members_of_spec_[pod->spec];
  std::optional<GangTrial> best = must_choose_domain() ? std::nullopt : preempt_within(nullptr);
  if (best || !topology_) return best;

  const std::vector<Domain> all = domains(wanted_);
  int compared = 0;
  for (auto domain = all.rbegin(); domain != all.rend() && compared < kMostDomainsCompared; ++domain) {
    if (!domain->has_enough_allocatable) continue;
    const NodeSet nodes = nodes_of(*domain);
    keep_least_harmful(best, preempt_within(&nodes));
    compared += best ? 1 : 0;
  }
  return best;
}

}  // namespace berth::engine
