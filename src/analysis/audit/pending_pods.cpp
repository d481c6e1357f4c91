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

PendingCause cause_of(const Cluster& cluster, const Outcome& outcome, Engine& engine) {
  if (outcome.waits_for_gang && has_unknown_group(cluster, *outcome.pod))
    return {Severity::Warning, outcome.message, "Add the cluster's PodGroups to the input."};
  if (engine.is_gated(*outcome.pod))
    return {Severity::Info, outcome.message, "The controller that set the gates removes them."};
  if (outcome.node.empty())
    return {Severity::Error, outcome.message,
            "berth explain gives each node's reasons, and the smallest fix."};
  if (!outcome.victims.empty()) {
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

}  // namespace

std::vector<Finding> find_pending_pods(const Survey& survey) {
  const Cluster::Transaction transaction(survey.cluster);
  std::map<std::pair<Symbol, PendingCause>, std::vector<PodPtr>> groups;
  for (const Outcome& outcome :
       simulate(survey.cluster, survey.schedulers, survey.waiting, survey.setup.meter).pods)
    groups[{outcome.pod->meta.ns, cause_of(survey.cluster, outcome, *survey.schedulers.find(*outcome.pod))}]
        .push_back(outcome.pod);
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
    findings.push_back(pending_finding(survey.cluster, key.second, pods));
  return findings;
}

}  // namespace berth::analysis
