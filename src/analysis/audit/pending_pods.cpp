// The pods that wait for a node, by namespace and cause. They are placed one after another, as by simulate,
// so that two cannot both count on the same room.
#include <map>

#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/gangs.h"
#include "simulation/simulate.h"

namespace berth::analysis {
namespace {

struct PendingCause {
  Severity severity;
  std::string what;
  std::string_view remedy;

  auto operator<=>(const PendingCause&) const = default;
};

// What it takes to make room. The members of a gang share it, since none starts without the others.
struct RoomMade {
  const AddedNode* added = nullptr;
  bool preempts = false;

  void note(const Outcome& outcome, const Map<Symbol, const AddedNode*>& new_nodes) {
    if (const auto* home = lookup(new_nodes, outcome.node); home != nullptr && added == nullptr)
      added = *home;
    preempts = preempts || !outcome.victims.empty();
  }
};

PendingCause cause_of(const Cluster& cluster, const Outcome& outcome, Engine& engine, const RoomMade& room) {
  if (room.added != nullptr)
    return {Severity::Info, fmt::format("there is room once pool {} has grown", room.added->pool),
            "If they stay Pending, look at the autoscaler's events and at the cloud's quotas."};
  if (outcome.waits_for_gang && has_unknown_group(cluster, *outcome.pod))
    return {Severity::Warning, outcome.message, "Add the cluster's PodGroups to the input."};
  if (engine.is_gated(*outcome.pod))
    return {Severity::Info, outcome.message, "The controller that set the gates removes them."};
  if (outcome.node.empty())
    return {Severity::Error, outcome.message,
            "berth explain gives each node's reasons, and the smallest fix."};
  if (room.preempts) {
    return {Severity::Warning, "there is room only by preemption",
            "berth simulate names the victims. Add nodes to spare them."};
  }
  return {Severity::Info, "there is room now", "If they stay Pending, check that the scheduler is running."};
}

Finding pending_finding(const Cluster& cluster, const PendingCause& cause, std::span<const PodPtr> pods) {
  const Owner first = owner_of(cluster, *pods.front());
  const bool one_owner =
      std::ranges::all_of(pods, [&](const PodPtr& pod) { return owner_of(cluster, *pod) == first; });
  return {.severity = cause.severity,
          .subject = one_owner ? first.subject() : fmt::format("Namespace/{}", first.key.ns),
          .message = fmt::format("{} Pending: {}", counted(std::ssize(pods), "pod"), cause.what),
          .evidence = {owners_text(cluster, pods)},
          .remedy = std::string(cause.remedy),
          .ns = first.key.ns,
          .pods = {pods.begin(), pods.end()},
          .weight = static_cast<double>(pods.size())};
}

void note_pools(Finding& finding, const Map<ObjectKey, const Outcome*>& outcomes,
                const Map<Symbol, const AddedNode*>& added) {
  Set<Symbol> seen;
  for (const PodPtr& pod : finding.pods) {
    const auto* outcome = lookup(outcomes, pod->meta.key());
    if (outcome == nullptr) return;
    if (const auto* home = lookup(added, (*outcome)->node);
        home != nullptr && seen.insert((*outcome)->node).second)
      finding.new_nodes.push_back(**home);
    if (pod == finding.pods.front() && (*outcome)->pools)
      std::ranges::copy((*outcome)->pools->reasons, std::back_inserter(finding.evidence));
  }
  if (!finding.new_nodes.empty()) finding.evidence.push_back("that needs " + added_text(finding.new_nodes));
}

}  // namespace

std::vector<Finding> find_pending_pods(const Survey& survey) {
  const Cluster::Transaction transaction(survey.cluster);
  std::map<std::pair<Symbol, PendingCause>, std::vector<PodPtr>> groups;
  Autoscaler autoscaler(survey.setup.snapshot, survey.schedulers);
  std::vector<PodPtr> judged = survey.waiting;
  std::erase_if(judged, [&](const PodPtr& pod) { return survey.schedulers.find(*pod) == nullptr; });
  const Simulation simulation =
      simulate(survey.cluster, survey.schedulers, autoscaler, std::move(judged), survey.setup.meter);
  add_new(survey.not_judged, simulation.not_judged);
  add_new(survey.not_judged, autoscaler.not_judged());
  Map<Symbol, const AddedNode*> added;
  for (const AddedNode& each : autoscaler.added()) added[each.node->meta.name] = &each;
  Map<GangKey, RoomMade> of_gangs;
  for (const Outcome& outcome : simulation.pods) {
    if (outcome.placed_with_gang) of_gangs[gang_of(*outcome.pod)].note(outcome, added);
  }
  Map<ObjectKey, const Outcome*> outcomes;
  for (const Outcome& outcome : simulation.pods) {
    RoomMade room =
        outcome.placed_with_gang && !outcome.node.empty() ? of_gangs.at(gang_of(*outcome.pod)) : RoomMade();
    room.note(outcome, added);
    groups[{outcome.pod->meta.ns,
            cause_of(survey.cluster, outcome, *survey.schedulers.find(*outcome.pod), room)}]
        .push_back(outcome.pod);
    outcomes[outcome.pod->meta.key()] = &outcome;
  }
  for (const PodPtr& pod : survey.waiting) {
    if (survey.schedulers.find(*pod) != nullptr) continue;
    const PendingCause cause{
        Severity::Warning, fmt::format("it is for the scheduler {} to place them", pod->spec->scheduler_name),
        "Check that this scheduler is running. If berth is to judge, give its profile "
        "with --config."};
    groups[{pod->meta.ns, cause}].push_back(pod);
  }
  std::vector<Finding> findings;
  for (const auto& [key, pods] : groups)
    note_pools(findings.emplace_back(pending_finding(survey.cluster, key.second, pods)), outcomes, added);
  return findings;
}

}  // namespace berth::analysis
