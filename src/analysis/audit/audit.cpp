#include "analysis/audit/audit.h"

#include <map>

#include "analysis/audit/survey.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

struct AuditRule {
  std::string_view code;  // scripts are written against it
  std::vector<Finding> (*find)(const Survey&);
  std::string_view code_with_new_nodes;  // for a trouble that pools would cure by themselves
};

constexpr auto kAuditRules = std::to_array<AuditRule>({
    {"PodPileUp", find_pile_ups},
    {"PodsPending", find_pending_pods},
    {"GangBelowMinimum", find_broken_gangs},
    {"RolloutStalled", find_stalled_rollouts},
    {"AdmissionRefusesPods", find_refused_pods},
    {"StartingBurst", find_starting_bursts},
    {"ZoneLossLeavesPending", find_zone_losses, "ZoneLossNeedsNewNodes"},
    {"NodeLossLeavesPending", find_node_losses, "NodeLossNeedsNewNodes"},
    {"BudgetBlocksDrain", find_blocking_budgets},
    {"ReplicasShareNode", find_replicas_on_one_node},
    {"ReplicasShareZone", find_replicas_in_one_zone},
    {"PodsWithoutRequests", find_missing_requests},
    {"LimitsOvercommitted", find_overcommitted_limits},
    {"StrandedCapacity", find_stranded_capacity},
});

void note_other_schedulers(const Survey& survey) {
  std::map<Symbol, int64_t> counts;
  const auto count = [&](const PodPtr& pod) {
    if (survey.schedulers.find(*pod) == nullptr) ++counts[pod->spec->scheduler_name];
  };
  survey.cluster.pods().for_each([&](const PodInfo& placed) { count(placed.pod); });
  std::ranges::for_each(survey.waiting, count);
  for (const auto& [name, pods] : counts) {
    survey.not_judged.push_back(
        {"Scheduler/" + name.str(),
         "no profile has this name, so it is not known where its " + counted(pods, "pod") + " would go"});
  }
}

}  // namespace

std::string_view name_of(Severity severity) {
  constexpr auto kNames = std::to_array<std::string_view>({"error", "warning", "info"});
  return kNames.at(static_cast<size_t>(severity));
}

int64_t Audit::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Finding::severity);
}

Audit audit(const Setup& setup) {
  Cluster& cluster = setup.snapshot.cluster();
  const std::vector<PodPtr> waiting = setup.snapshot.waiting();
  Audit result{take_census(cluster, waiting)};
  add_groups(result.census, setup.snapshot);
  if (result.census.strays > 0) {
    result.not_judged.push_back(
        {"Node", "the input lacks the nodes of " + counted(result.census.strays, "pod")});
  }
  const Owners owners(cluster, waiting);
  const Peers peers(cluster.nodes());
  Schedulers schedulers(cluster, setup.profiles, setup.seed);
  const Map<ObjectKey, BlockingBudget> budgets = blocking_budgets(cluster, waiting);
  const std::vector<MissingPods> missing = find_all_missing_pods(setup);
  const Survey survey{setup,  cluster, schedulers, waiting, result.census,
                      owners, peers,   budgets,    missing, result.not_judged};
  note_other_schedulers(survey);
  for (const AuditRule& rule : kAuditRules) {
    std::vector<Finding> found = rule.find(survey);
    std::ranges::sort(found, [](const Finding& a, const Finding& b) {
      return std::tie(b.weight, a.subject, a.message) < std::tie(a.weight, b.subject, b.message);
    });
    for (Finding& finding : found) {
      finding.code = finding.severity == Severity::Info && !rule.code_with_new_nodes.empty()
                         ? rule.code_with_new_nodes
                         : rule.code;
      result.findings.push_back(std::move(finding));
    }
    result.codes.push_back(rule.code);
    if (!rule.code_with_new_nodes.empty()) result.codes.push_back(rule.code_with_new_nodes);
  }
  std::ranges::stable_sort(result.findings, {}, &Finding::severity);
  return result;
}

}  // namespace berth::analysis
