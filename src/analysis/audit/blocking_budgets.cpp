#include "analysis/audit/blocking_budgets.h"

#include <set>

#include "analysis/audit/survey.h"
#include "analysis/displacement.h"
#include "analysis/eviction_api.h"
#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

// The API lets go of pods that serve nobody more readily, so the budget is asked about one that does.
std::string first_refusal(EvictionApi& api, std::span<const PodPtr> pods) {
  const auto rank = [](const PodPtr& pod) {
    return std::pair(pod->status.phase == PodStatus::Phase::Running, !pod->status.unready);
  };
  const std::optional<Blockage> blockage = api.evict(**std::ranges::max_element(pods, {}, rank));
  return blockage ? "no pod can be evicted: " + blockage->message : "";
}

}  // namespace

Map<ObjectKey, BlockingBudget> blocking_budgets(const Cluster& cluster, std::span<const PodPtr> waiting) {
  Map<ObjectKey, BlockingBudget> budgets;
  if (cluster.objects().all(Kind::PodDisruptionBudget).empty()) return budgets;
  cluster.pods().for_each([&](const PodInfo& placed) {
    if (placed.meta().terminating || sequel_of(*placed.pod) == Sequel::NodeBound) return;
    const std::vector<const PodGroup*> over =
        cluster.objects().selecting(Kind::PodDisruptionBudget, placed.meta());
    for (const PodGroup* each : over) {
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
         .remedy = budget.overlaps
                       ? "Give each pod one budget. The eviction API refuses a pod that has several."
                       : "Get all its pods ready. If they are, set maxUnavailable to 1, or run more "
                         "replicas than minAvailable.",
         .ns = key.ns,
         .weight = static_cast<double>(nodes.size())});
  }
  return findings;
}

}  // namespace berth
