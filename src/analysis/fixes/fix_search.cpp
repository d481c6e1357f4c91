#include "analysis/fixes/fix_search.h"

#include "analysis/fixes/device_fixes.h"
#include "analysis/fixes/interventions.h"
#include "analysis/fixes/node_fixes.h"
#include "base/format.h"
#include "base/text.h"
#include "cluster/dead_nodes.h"
#include "simulation/gangs.h"
#include "simulation/operators/expansion.h"

namespace berth::analysis {
namespace {

std::optional<ApplyFailure> failure_of(const Cluster& cluster, const Symbol& ns,
                                       const WorkloadOutcome& outcome) {
  if (!outcome.fails()) return std::nullopt;
  const std::optional<Refusal>& of_claim =
      outcome.claim_refusal ? outcome.claim_refusal : outcome.device_refusal;
  ApplyFailure failure = failure_in(cluster, ns, outcome.refusal ? outcome.refusal : of_claim);
  failure.pending_message = outcome.pending_message;
  failure.replicas = outcome.replicas;
  failure.spare_members = outcome.spare_members;
  failure.has_old_pods = outcome.old_pods > 0;
  failure.start_failures = outcome.start_failures;
  failure.dead_nodes = static_cast<int32_t>(std::ranges::count_if(
      outcome.awaited, [&](const PodPtr& pod) { return outlasts_deletion(cluster, *pod); }));
  return failure;
}

// Returns whether they have one that it replaces.
bool replace_in(std::vector<Manifest>& manifests, const Manifest& changed) {
  const auto same = std::ranges::find_if(manifests, [&](const Manifest& each) {
    return each.object->kind == changed.object->kind &&
           each.object->meta.key() == changed.object->meta.key() &&
           (!changed.makes_pods() || each.turn.stage == changed.turn.stage) && !each.is_deletion();
  });
  if (same == manifests.end()) return false;
  const Turn turn = same->turn;
  *same = with_at_least(changed, same->least_replicas);
  same->turn = turn;
  return true;
}

// Returns how far that moves the others: a quota that the apply does not bring goes first.
size_t put_in(std::vector<Manifest>& manifests, const Manifest& changed) {
  bool is_in = false;
  for (const Manifest& each : with_other_sets(changed)) is_in |= replace_in(manifests, each);
  if (is_in) return 0;
  manifests.insert(manifests.begin(), changed);
  return 1;
}

// Pods that were refused count as members too, since a fix may let them in.
WorkloadOutcome outcome_in(const ApplySimulation& simulated, size_t index, Map<GangKey, int>& spares) {
  const Progress& progress = simulated.progress(index);
  WorkloadOutcome outcome = outcome_of(progress);
  if (!progress.sample) return outcome;
  const GangKey gang =
      gang_of(*(progress.current.empty() ? progress.sample->pod : progress.current.back()->pod));
  if (gang.gang.empty()) return outcome;
  if (!spares.contains(gang))
    spares[gang] = beyond_minimum(simulated.cluster(), gang, simulated.waiting(gang));
  outcome.spare_members =
      static_cast<int32_t>(std::min<int64_t>(int64_t{spares[gang]} + outcome.rejected, INT32_MAX));
  return outcome;
}

// A custom resource's first pod set has the sum of all.
std::vector<WorkloadOutcome> outcomes_in(const ApplySimulation& simulated,
                                         std::span<const Manifest> manifests, size_t first = 0) {
  std::vector<WorkloadOutcome> outcomes;
  Map<GangKey, int> spares;
  for (size_t index = first; index < manifests.size(); ++index)
    outcomes.push_back(manifests[index].makes_pods() ? outcome_in(simulated, index, spares)
                                                     : WorkloadOutcome());
  for (size_t index = outcomes.size(); index > 1; --index) {
    if (is_later_set(manifests, first + index - 1))
      add_outcome(outcomes[index - 2], std::exchange(outcomes[index - 1], {}));
  }
  return outcomes;
}

// A DaemonSet that matches no node has no pod to fail.
bool is_fixed(const WorkloadOutcome& outcome, const ApplyFailure& failure) {
  if (outcome.starts_by_chance && failure.start_failure(StartFailure::Cause::DiskInUse) != nullptr)
    return false;
  return !outcome.fails() && outcome.spare_members >= 0 && outcome.unknown_type.empty() &&
         outcome.scheduled + outcome.unjudged > 0;
}

std::string harm_text(std::span<const Manifest> manifests, std::span<const WorkloadOutcome> before,
                      std::span<const WorkloadOutcome> after) {
  std::string text;
  int64_t more_victims = 0;
  int64_t more_lost = 0;
  for (size_t i = 0; i < manifests.size(); ++i) {
    more_victims += std::ssize(after[i].victims) - std::ssize(before[i].victims);
    more_lost += std::ssize(after[i].lost_victims) - std::ssize(before[i].lost_victims);
    if (after[i].fails() && !before[i].fails())
      text += fmt::format("; {} then fails", subject_of(*manifests[i].object));
  }
  if (more_lost > 0) text = fmt::format("; it deletes {} for good{}", counted(more_lost, "pod"), text);
  return more_victims > 0 ? fmt::format("; that evicts {}{}", counted(more_victims, "more pod"), text) : text;
}

// How many ordinary pods more than one it takes to do the work of this one.
int64_t excess_of(const Interned<PodSpec>& spec) {
  constexpr int64_t kOrdinaryWeight = 64;
  return std::max<int64_t>(static_cast<int64_t>(spec.weight()) / kOrdinaryWeight - 2, 0);
}

}  // namespace

// A simulation counts each pod as one. A large pod costs more each time that it is made, and once more for
// the nodes that its lists are held against.
void FixSearch::pay_for(const ApplySimulation& simulated, std::span<const Manifest> manifests) {
  const int64_t cold_start = 1 + setup_.snapshot.cluster().nodes().count() / 10;
  added_ = simulated.autoscaler().added();
  if (!backlog_excess_) {
    backlog_excess_ = 0;
    for (const PodPtr& pod :
         setup_.backlog == Backlog::Competes ? setup_.snapshot.waiting() : std::vector<PodPtr>())
      *backlog_excess_ += excess_of(pod->spec);
  }
  budget_.spend(simulated.work() + *backlog_excess_ * cold_start);
  for (size_t index = 0; index < manifests.size(); ++index) {
    if (!manifests[index].makes_pods()) continue;
    const ObjectPtr& object = manifests[index].object;
    const Interned<PodSpec> spec =
        object->kind == Kind::Pod ? as<Pod>(object)->spec : as<WorkloadResource>(object)->pod.spec;
    budget_.spend(excess_of(spec) * (cold_start + std::ssize(simulated.progress(index).current)));
  }
}

std::vector<WorkloadOutcome> FixSearch::outcomes_with(std::vector<Manifest> manifests,
                                                      const Manifest& changed) {
  const size_t first = put_in(manifests, changed);
  const ApplySimulation simulated(setup_, manifests);
  pay_for(simulated, manifests);
  return outcomes_in(simulated, manifests, first);
}

std::vector<Fix> FixSearch::likely_fixes(const std::vector<Manifest>& manifests, size_t index,
                                         const ApplyFailure& failure) {
  ApplySimulation earlier(setup_, std::span(manifests).first(index));
  pay_for(earlier, std::span(manifests).first(index));
  const std::vector<PodPtr> waiting = earlier.waiting();
  return smallest_fixes(
      setup_.snapshot.cluster(), manifests[index], failure, budget_, [&](const Manifest& changed) {
        return is_fixed(outcome_after(earlier, waiting, {manifests[index]}, changed), failure);
      });
}

WorkloadOutcome FixSearch::outcome_after(ApplySimulation& earlier, std::span<const PodPtr> waiting,
                                         std::vector<Manifest> rest, const Manifest& changed) {
  const size_t last = rest.size() - 1;
  const size_t position = last + put_in(rest, changed);
  const ApplySimulation simulated(setup_, rest, earlier, waiting);
  pay_for(simulated, rest);
  Map<GangKey, int> spares;
  return outcome_in(simulated, position, spares);
}

std::vector<Fix> FixSearch::patches_in_turn(ApplySimulation& so_far, const std::vector<Manifest>& in_quota,
                                            const ApplyFailure& failure) {
  constexpr size_t kFewPods = 32;
  const Manifest& manifest = in_quota.back();
  const std::vector<PodPtr> waiting = so_far.waiting_beside(manifest);
  const auto outcome_with = [&](std::span<const PodPtr> others, const Manifest& changed) {
    return outcome_after(so_far, others, changed.makes_pods() ? std::vector{manifest} : in_quota, changed);
  };
  const auto search_among = [&](std::span<const PodPtr> others) {
    return smallest_fixes(
        setup_.snapshot.cluster(), manifest, failure, budget_,
        [&](const Manifest& changed) { return is_fixed(outcome_with(others, changed), failure); });
  };
  const auto prove = [&](Fix& fix) {
    if (const std::shared_ptr<ExternalAdmission>& server = setup_.snapshot.settings().external)
      server->ask_about([&] { outcome_with(waiting, fix.patched); });
    const WorkloadOutcome after = outcome_with(waiting, fix.patched);
    if (!after.victims.empty()) fix.summary += "; that evicts " + counted(std::ssize(after.victims), "pod");
    note_costs(fix, manifest, after);
    return is_fixed(after, failure);
  };
  if (!outcome_with(waiting, manifest).fails()) return {};
  std::vector<Fix> fixes = waiting.size() > kFewPods ? search_among({}) : std::vector<Fix>();
  if (fixes.empty() || !std::ranges::all_of(fixes, prove)) {
    fixes = search_among(waiting);
    if (!std::ranges::all_of(fixes, prove)) return {};
  }
  std::ranges::stable_sort(fixes, {}, &Fix::takes_dedicated_nodes);
  return has_given_up() ? std::vector<Fix>() : fixes;
}

Map<size_t, std::vector<Fix>> FixSearch::fixes_in_turn(const std::vector<Manifest>& manifests,
                                                       std::span<const size_t> failing,
                                                       int64_t work_of_play) {
  constexpr int64_t kPlaysForOne = 6;
  constexpr int64_t kMostWorkForOne = kMostWork / 6;
  if (failing.size() < 2 || std::ssize(failing) * kPlaysForOne * work_of_play < kMostWork / 2) return {};
  setup_.interventions.clear();
  const std::vector<WorkloadOutcome> outcomes = outcomes_in(ApplySimulation(setup_, manifests), manifests);
  const FixBudget of_others = budget_;
  int64_t left = 10 * kMostWork;
  Map<size_t, std::vector<Fix>> found;
  Map<ObjectKey, std::pair<std::vector<Manifest>, int64_t>> refused_by;  // each quota, with their replicas
  const auto search_one = [&](ApplySimulation& so_far, size_t index) {
    const Manifest& manifest = manifests[index];
    if (left <= 0 || manifest.expansion || !std::ranges::binary_search(failing, index)) return;
    setup_.meter("Searching for fixes", static_cast<int64_t>(index), std::ssize(manifests));
    std::optional<ApplyFailure> failure =
        failure_of(so_far.cluster(), manifest.object->meta.ns, outcomes[index]);
    if (!failure) return;
    std::vector<Manifest> in_quota = {manifest};
    if (failure->quota) {
      auto& [refused, pods] = refused_by[failure->quota->meta.key()];
      refused.push_back(manifest);
      pods += failure->replicas;
      if (pods <= kLongSimulation) in_quota = refused;
      if (pods > kLongSimulation) failure->quota = nullptr;
    }
    budget_ = FixBudget(kMostWorkForOne);
    std::vector<Fix> fixes = patches_in_turn(so_far, in_quota, *failure);
    left -= budget_.spent();
    if (index + 1 < manifests.size()) {
      for (Fix& fix : fixes) fix.summary += "; not tried with the workloads after it";
    }
    if (!fixes.empty()) found[index] = std::move(fixes);
  };
  try {
    const ApplySimulation simulated(setup_, manifests, search_one);
    budget_ = of_others;
  } catch (const OutOfSteps&) {
    budget_.exhaust();
  }
  return found;
}

void FixSearch::note_costs(Fix& fix, const Manifest& manifest, const WorkloadOutcome& after) const {
  const Cluster& cluster = setup_.snapshot.cluster();
  note_node_costs(fix, cluster, *manifest.object, after, added_);
  if (const int64_t pods = claims_lost_by_scaling(cluster, *fix.patched.object) -
                           claims_lost_by_scaling(cluster, *manifest.object);
      pods > 0)
    fix.summary += fmt::format("; that deletes the claims of {}, with their data", counted(pods, "pod"));
}

std::optional<std::vector<Fix>> FixSearch::fixes(const std::vector<Manifest>& manifests, size_t index) {
  try {
    std::optional<std::vector<Fix>> found = search(manifests, index);
    if (!found) return found;
    if (lacks_room_) std::ranges::move(pool_fixes(manifests, index), std::back_inserter(*found));
    std::ranges::stable_sort(*found, {}, &Fix::takes_dedicated_nodes);
    return found;
  } catch (const OutOfSteps&) {
    budget_.exhaust();
    return std::nullopt;
  }
}

std::vector<Fix> FixSearch::pool_fixes(const std::vector<Manifest>& manifests, size_t index) {
  constexpr size_t kMostFixes = 3;
  setup_.interventions.clear();
  std::vector<Fix> fixes;
  for (const NodePool& pool : setup_.snapshot.pools().all) {
    if (has_given_up() || std::ranges::count(fixes, false, &Fix::takes_dedicated_nodes) == kMostFixes) break;
    setup_.unbounded_pool = pool.name;
    const Trial grown = trial(manifests, index);
    setup_.unbounded_pool = {};
    if (!is_fixed(grown.outcomes[index], {})) continue;
    if (std::optional<Fix> fix = pool_fix(setup_.snapshot, pool, added_)) {
      note_node_costs(*fix, setup_.snapshot.cluster(), *manifests[index].object, grown.outcomes[index],
                      added_);
      fixes.push_back(std::move(*fix));
    }
  }
  return fixes;
}

FixSearch::Trial FixSearch::trial(const std::vector<Manifest>& manifests, size_t index) {
  const ApplySimulation simulated(setup_, manifests);
  pay_for(simulated, manifests);
  Trial result{.outcomes = outcomes_in(simulated, manifests),
               .is_long = manifests.size() > 1 && simulated.work() >= kLongSimulation};
  result.failure =
      failure_of(setup_.snapshot.cluster(), manifests[index].object->meta.ns, result.outcomes[index]);
  return result;
}

std::vector<Intervention> FixSearch::implied_deletions(const Manifest& manifest) const {
  return setup_.backlog == Backlog::StandsAside ? deletions_for(setup_.snapshot, manifest)
                                                : std::vector<Intervention>();
}

// Patches alone, and interventions alone. Only if neither is enough, both together.
std::optional<std::vector<Fix>> FixSearch::search(const std::vector<Manifest>& manifests, size_t index) {
  std::vector<Intervention>& steps = setup_.interventions;
  steps.clear();
  const Trial first = trial(manifests, index);
  lacks_room_ = first.failure && !first.failure->pending_message.empty();
  if (!first.failure) {
    const std::vector<Intervention> deletions = implied_deletions(manifests[index]);
    return deletions.empty() ? std::vector<Fix>() : std::vector{fix_by(deletions)};
  }
  std::optional<std::vector<Fix>> fixes = patches(manifests, index, first);
  if (!fixes) return std::nullopt;

  // One obstacle may hide the next.
  Trial last = first;
  while (last.failure && !has_given_up() &&
         add_interventions(steps, setup_.snapshot.cluster(), manifests[index].object->meta.ns,
                           last.outcomes[index]))
    last = trial(manifests, index);
  if (steps.empty()) return fixes;
  if (last.failure) return fixes->empty() ? patches(manifests, index, last) : fixes;
  fixes->push_back(fix_by(steps));
  add_steps(fixes->back(), implied_deletions(manifests[index]));
  fixes->back().summary += harm_text(manifests, first.outcomes, last.outcomes);
  return fixes;
}

std::optional<std::vector<Fix>> FixSearch::patches(const std::vector<Manifest>& manifests, size_t index,
                                                   const Trial& failed) {
  const Cluster& cluster = setup_.snapshot.cluster();
  const ApplyFailure& failure = *failed.failure;
  const auto prove = [&](std::vector<Fix>& fixes) {
    return std::ranges::all_of(fixes, [&](Fix& fix) {
      if (const std::shared_ptr<ExternalAdmission>& server = setup_.snapshot.settings().external)
        server->ask_about([&] { outcomes_with(manifests, fix.patched); });
      const std::vector<WorkloadOutcome> after = outcomes_with(manifests, fix.patched);
      add_steps(fix, setup_.interventions);
      add_steps(fix, implied_deletions(fix.patched.makes_pods() ? fix.patched : manifests[index]));
      fix.summary += harm_text(manifests, failed.outcomes, after);
      note_costs(fix, manifests[index], after[index]);
      return is_fixed(after[index], failure);
    });
  };
  std::vector<Fix> fixes = failed.is_long ? likely_fixes(manifests, index, failure) : std::vector<Fix>();
  if (!fixes.empty() && !has_given_up() && prove(fixes)) return fixes;
  const auto passes = [&](const Manifest& changed) {
    return is_fixed(outcomes_with(manifests, changed)[index], failure);
  };
  fixes = smallest_fixes(cluster, manifests[index], failure, budget_, passes);
  if (!failure.pending_message.empty()) {
    const std::vector<Fix> of_claims = device_fixes(cluster, manifests, index, budget_, passes);
    fixes.insert(fixes.begin(), of_claims.begin(), of_claims.end());
  }
  if (has_given_up() || !prove(fixes)) return std::nullopt;
  return fixes;
}

}  // namespace berth::analysis
