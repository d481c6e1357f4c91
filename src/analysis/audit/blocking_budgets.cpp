#include "analysis/audit/blocking_budgets.h"

#include <set>

#include "analysis/audit/safe_eviction.h"
#include "analysis/audit/survey.h"
#include "analysis/what_if/eviction_api.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/displacement.h"

namespace berth::analysis {
namespace {

// The API lets go of pods that serve nobody more readily, so the budget is asked about one that does.
std::string first_refusal(EvictionApi& api, std::span<const PodPtr> pods) {
  const auto rank = [](const PodPtr& pod) {
    return std::pair(pod->status.phase == PodStatus::Phase::Running, !pod->status.unready);
  };
  const std::optional<Blockage> blockage = api.evict(**std::ranges::max_element(pods, {}, rank));
  return blockage ? "no pod can be evicted: " + blockage->message : "";
}

// The API server refuses a budget that has both of its fields.
std::string change_to(const PodDisruptionBudget& budget, std::string_view field, int64_t value) {
  const std::string_view present = budget.max_unavailable ? "maxUnavailable" : "minAvailable";
  return present == field ? fmt::format("set {} to {}", field, value)
                          : fmt::format("replace {} with {}: {}", present, field, value);
}

}  // namespace

std::string budget_remedy(const Cluster& cluster, const PodDisruptionBudget& budget,
                          const BlockingBudget& blocking) {
  const auto any_pod = [&](auto holds) {
    return std::ranges::any_of(blocking.pods, [&](const PodPtr& pod) { return holds(*pod); });
  };
  if (blocking.overlaps) return "Give each pod one budget. The eviction API refuses a pod that has several.";
  // A budget may be all that keeps a drain from deleting a pod for good.
  if (any_pod([](const Pod& pod) { return replacement_policy(pod) == ReplacementPolicy::Never; }))
    return "Give its pods a controller before you loosen it: a drain would delete them for good.";
  // Only a whole number as minAvailable needs no count of replicas.
  const std::string by_count = change_to(budget, "minAvailable", std::ssize(blocking.pods) - 1);
  if (any_pod([](const Pod& pod) {
        return controller_type(pod.meta.controller->kind.view()) == ControllerType::Job;
      })) {
    return fmt::format(
        "Let the Job end before a drain, since an evicted pod loses its work and counts as a failure. If "
        "that is "
        "acceptable, {}, and lower it as the pods finish: a Job has no replicas for maxUnavailable or a "
        "percentage to go by.",
        by_count);
  }
  const bool is_loose =
      !blocking.lacks_replicas && budget.max_unavailable && budget.max_unavailable->value > 0;
  std::string remedy = blocking.is_by_design ? "To allow one, " : "Get all its pods ready. If they are, ";
  remedy += blocking.lacks_replicas ? by_count : change_to(budget, "maxUnavailable", 1);
  if (!blocking.lacks_replicas && budget.min_available && !budget.min_available->percent)
    remedy += ", or run more replicas than minAvailable";
  if (is_loose) remedy = "Get all its pods ready";
  const bool loses_data = any_pod([&](const Pod& pod) { return has_local_data(cluster, pod); });
  return remedy + (loses_data
                       ? ". A drain then loses the data that these pods have on their nodes: save it first."
                       : ".");
}

Map<ObjectKey, BlockingBudget> blocking_budgets(const Cluster& cluster, std::span<const PodPtr> waiting) {
  Map<ObjectKey, BlockingBudget> budgets;
  if (cluster.objects().all(Kind::PodDisruptionBudget).empty()) return budgets;
  cluster.pods().for_each([&](const PodInfo& placed) {
    if (placed.meta().terminating || is_node_bound(*placed.pod)) return;
    const std::vector<const SelectingObject*> over =
        cluster.objects().selecting(Kind::PodDisruptionBudget, placed.meta());
    for (const SelectingObject* each : over) {
      BlockingBudget& budget = budgets[each->meta.key()];
      budget.pods.push_back(placed.pod);
      if (over.size() == 1) continue;
      budget.overlaps = true;
      const Symbol& other = over[each == over.front() ? 1 : 0]->meta.name;
      budget.why = std::max(budget.why, fmt::format("it covers pods that the budget {} covers too", other));
    }
  });
  EvictionApi api(cluster, waiting);
  api.start(waiting);
  for (auto& [key, budget] : budgets) {
    if (!budget.overlaps) budget.why = first_refusal(api, budget.pods);
    budget.lacks_replicas = api.is_unworkable(key);
  }
  boost::unordered::erase_if(budgets, [](const auto& entry) { return entry.second.why.empty(); });
  return budgets;
}

std::vector<Finding> find_blocking_budgets(const Survey& survey) {
  std::vector<Finding> findings;
  for (const auto& [key, budget] : survey.blocking_budgets) {
    std::set<Symbol> nodes;
    for (const PodPtr& pod : budget.pods) nodes.insert(pod->node_name);
    findings.push_back(
        {.subject = "PodDisruptionBudget/" + key.text(),
         .message = budget.why,
         .evidence = {fmt::format("it covers {}, on {}", owners_text(survey.cluster, budget.pods),
                                  counted(std::ssize(nodes), "node"))},
         .remedy =
             budget_remedy(survey.cluster, *survey.cluster.objects().find<PodDisruptionBudget>(key), budget),
         .ns = key.ns,
         .weight = static_cast<double>(nodes.size())});
  }
  return findings;
}

}  // namespace berth::analysis
