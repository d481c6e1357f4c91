#include "engine/gangs/gang_decision.h"

#include "base/format.h"
#include "base/text.h"
#include "engine/gangs/gang_search.h"
#include "engine/victims.h"

namespace berth::engine {
namespace {

using GangOutcome = GangDecision::Outcome;

// Of minResources, what the members' own requests do not cover: for those, placing them is the better test.
ResourceList beyond_members(const Cluster& cluster, const PodGroup& group, std::span<const PodPtr> members) {
  ResourceList more;
  for (const auto& [name, quantity] : group.min_resources) {
    int64_t left = resource::amount(name, quantity);
    for (size_t i = 0; i < members.size() && left > 0; ++i)
      left -= amount_of(cluster.describe(members[i]).demand->to_fit(), name);
    if (left > 0) more[name] = quantity;
  }
  return more;
}

void note_preemption(const Cluster& cluster, GangTrial trial, GangDecision& decision) {
  decision.outcome = trial.victims.empty() ? GangOutcome::Placed : GangOutcome::Preempts;
  decision.placements = std::move(trial.placements);
  decision.victims = std::move(trial.victims);
  sort_victims(decision.victims);
  if (decision.victims.empty()) return;
  Map<Symbol, int32_t> priority_on;
  for (const Placement& each : decision.placements) {
    int32_t& highest = priority_on.try_emplace(each.node, INT32_MIN).first->second;
    highest = std::max(highest, each.pod->priority());
  }
  for (const auto& [key, nomination] : cluster.nominations()) {
    const int32_t* priority = lookup(priority_on, nomination.node);
    if (priority != nullptr && nomination.pod.pod->priority() < *priority)
      decision.displaced.push_back(nomination.pod.pod);
  }
}

void search_nodes(Cluster& cluster, EngineOfMember engine_of, std::vector<PodPtr> members,
                  GangDecision& decision) {
  const Cluster::Transaction transaction(cluster);
  GangSearch search(cluster, engine_of, decision.gang, std::move(members),
                    decision.minimum - decision.present);
  decision.is_uniform = search.is_uniform();
  GangTrial trial = search.place();
  decision.fit += static_cast<int>(trial.placements.size());
  if (trial.is_enough) {
    decision.outcome = GangOutcome::Placed;
    decision.placements = std::move(trial.placements);
    return;
  }
  decision.refusal = std::move(trial.refusal);
  decision.fitting = std::move(trial.placements);
  if (decision.refusal.failure && decision.refusal.failure->over_budget) {
    decision.outcome = GangOutcome::OverBudget;
    return;
  }
  const auto may_preempt = [&](const PodPtr& pod) {
    return engine_of(*pod).preempts() && pod->spec->preemption_policy != PreemptionPolicy::Never &&
           cluster.pods().has_priority_below(pod->priority());
  };
  if (search.awaits_victims()) {
    decision.outcome = GangOutcome::VictimsLeaving;
  } else if (cluster.gangs().group(decision.gang)->may_preempt &&
             std::ranges::any_of(search.members(), may_preempt)) {
    decision.has_tried_preemption = true;
    if (std::optional<GangTrial> plan = search.preempt())
      note_preemption(cluster, std::move(*plan), decision);
  }
}

std::string no_room_text(const GangDecision& decision) {
  std::string text = fmt::format("{} fit: {}", decision.fit, decision.refusal.message());
  if (!text.ends_with('.')) text += '.';
  if (decision.present > 0) text += fmt::format(" {} of those have a node already.", decision.present);
  if (!decision.topology_key.empty())
    text += fmt::format(" All must share one value of {}.", decision.topology_key);
  if (decision.outcome == GangOutcome::Preempts)
    return text +
           fmt::format(" preemption: the gang evicts {}.", counted(std::ssize(decision.victims), "pod"));
  if (decision.outcome == GangOutcome::VictimsLeaving)
    return text + " preemption: the gang waits for its victims to leave.";
  if (decision.was_preemption_cut_short)
    return text + " preemption: finding victims takes more work than the scheduler allows.";
  return decision.has_tried_preemption ? text + " preemption: the whole gang would not fit even then." : text;
}

}  // namespace

std::string GangDecision::message() const {
  const std::string needs = fmt::format("gang {} needs {}", gang.gang.name, minimum);
  switch (outcome) {
    case Outcome::Placed:
      return {};
    case Outcome::NoGroup:
      return fmt::format("gang {} waits for its PodGroup of {}, which does not exist or may not be read",
                         gang.gang.name, info(gang.gang.kind).group());
    case Outcome::Incomplete:
      return fmt::format("{}, and only {} exist{}", needs, present + waiting,
                         gated > 0 ? fmt::format(" without scheduling gates; {} have one", gated) : "");
    case Outcome::MinResources:
      return fmt::format("{}, and by its minResources {}", needs, shortage);
    case Outcome::OverBudget:
      return needs + ", and judging its pods takes more work than the scheduler allows";
    case Outcome::Preempts:
    case Outcome::VictimsLeaving:
    case Outcome::NoRoom:
      break;
  }
  return fmt::format("{}, and {}", needs, no_room_text(*this));
}

bool is_placed_alone(const Cluster& cluster, const PodPtr& pod) {
  if (pod->spec->gang.empty()) return true;
  // Succeeded pods of other controllers count only by what all the waiting members show.
  return cluster.gangs().standing(gang_of(*pod), std::span(&pod, 1), GangIndex::Waiting::Some).is_whole();
}

std::string shortage_of(const Cluster& cluster, const ResourceList& amounts) {
  for (const auto& [name, quantity] : amounts) {
    if (cluster.devices().class_serving(name) != nullptr) continue;
    const std::vector<int64_t>& column = cluster.usage()[name].free;
    int64_t free = 0;
    for (const NodeId node : cluster.nodes().present()) {
      if (!cluster.nodes()[node].unschedulable)
        free = std::min(free + std::max<int64_t>(column[node], 0), kLargestAmount);
    }
    if (const int64_t wanted = resource::amount(name, quantity); wanted > free)
      return fmt::format("{} {}, of which {} is free", amount_text(name, wanted), name,
                         amount_text(name, free));
  }
  return {};
}

GangDecision decide_gang(Cluster& cluster, EngineOfMember engine_of, const GangKey& gang,
                         std::span<const PodPtr> members) {
  std::vector<PodPtr> ready;
  ready.reserve(members.size());
  std::ranges::copy_if(members, std::back_inserter(ready),
                       [&](const PodPtr& pod) { return !engine_of(*pod).is_gated(*pod); });
  const GangStanding standing = cluster.gangs().standing(gang, members);
  GangDecision decision{.gang = gang,
                        .minimum = standing.minimum(),
                        .present = standing.present(),
                        .waiting = static_cast<int>(ready.size()),
                        .gated = static_cast<int>(members.size() - ready.size()),
                        .fit = standing.present()};
  const auto as = [&decision](GangOutcome outcome) {
    decision.outcome = outcome;
    return std::move(decision);
  };
  if (standing.group == nullptr) return as(GangOutcome::NoGroup);
  if (standing.is_whole()) return as(GangOutcome::Placed);
  if (decision.waiting < standing.missing()) return as(GangOutcome::Incomplete);
  decision.topology_key = standing.group->topology_key;
  if (decision.present == 0)
    decision.shortage = shortage_of(cluster, beyond_members(cluster, *standing.group, ready));
  if (!decision.shortage.empty()) return as(GangOutcome::MinResources);

  const WorkMeter::Budget budget(cluster.work(), steps_for_gang(cluster, ready.size()));
  try {
    search_nodes(cluster, engine_of, std::move(ready), decision);
  } catch (const OutOfSteps&) {
    if (!budget.is_spent()) throw;
    // If only the search for victims was cut short, more nodes would still help.
    if (!decision.has_tried_preemption) return as(GangOutcome::OverBudget);
    decision.was_preemption_cut_short = true;
  }
  return decision;
}

}  // namespace berth::engine
