#include "analysis/check/tight_budgets.h"

#include <map>

#include "analysis/audit/blocking_budgets.h"
#include "analysis/check/autoscaler_room.h"
#include "analysis/what_if/eviction_api.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/displacement.h"

namespace berth::analysis {
namespace {

struct TouchedBudget {
  Source source;              // its own manifest, or else that of a workload under it
  bool is_unsettled = false;  // one of its workloads fails, so its pods cannot be counted
  std::map<ObjectKey, PodPtr> pods;
};

using TouchedBudgets = std::map<ObjectKey, TouchedBudget>;

std::vector<const SelectingObject*> budgets_over(const Cluster& cluster, const Pod& pod) {
  return cluster.objects().selecting(Kind::PodDisruptionBudget, pod.meta);
}

// With the pods of the applied workloads, placed or not.
TouchedBudgets touched_budgets(const Cluster& cluster, std::span<const Manifest> manifests,
                               const ApplySimulation& simulated) {
  TouchedBudgets touched;
  for (size_t index = 0; simulated.is_reached(index); ++index) {
    const Manifest& manifest = manifests[index];
    if (manifest.turn.role != Turn::Role::Object) continue;
    if (manifest.object->kind == Kind::PodDisruptionBudget && !simulated.refusal(index))
      touched[manifest.object->meta.key()].source = manifest.source;
    if (!manifest.makes_pods()) continue;
    const Progress& progress = simulated.progress(index);
    const auto touch = [&](const SelectingObject* budget) -> TouchedBudget& {
      return touched.try_emplace(budget->meta.key(), TouchedBudget{manifest.source}).first->second;
    };
    if (progress.sample && outcome_of(progress).fails()) {
      for (const SelectingObject* budget : budgets_over(cluster, *progress.sample->pod))
        touch(budget).is_unsettled = true;
    }
    for (const ReplicaPtr& replica : progress.current) {
      if (replica->state == Replica::State::Ended || replica->state == Replica::State::Deleted) continue;
      for (const SelectingObject* budget : budgets_over(cluster, *replica->pod))
        touch(budget).pods[replica->pod->meta.key()] = replica->pod;
    }
  }
  return touched;
}

// Those of the workloads that the apply leaves alone.
void add_other_pods(const ClusterSnapshot& snapshot, const Checked& checked, TouchedBudgets& touched) {
  const Cluster& cluster = snapshot.cluster();
  std::set<std::string> applied;
  for (const CheckedWorkload& each : checked.workloads) applied.insert(subject_of(*each.object));
  for (const PodPtr& pod : snapshot.waiting()) {
    for (const SelectingObject* budget : budgets_over(cluster, *pod)) {
      const auto found = touched.find(budget->meta.key());
      if (found != touched.end() && !applied.contains(owner_of(cluster, *pod).subject()))
        found->second.pods.try_emplace(pod->meta.key(), pod);
    }
  }
  for (auto& entry : touched) {
    const auto* budget = cluster.objects().find<PodDisruptionBudget>(entry.first);
    if (budget == nullptr || !budget->selector) continue;
    cluster.pods().for_each_candidate({&budget->meta.ns, 1}, *budget->selector, [&](const PodInfo& placed) {
      const ObjectMeta& meta = placed.meta();
      if (meta.ns == budget->meta.ns && !meta.terminating && budget->selector->matches(*meta.labels))
        entry.second.pods.try_emplace(meta.key(), placed.pod);
    });
  }
}

// The pods that autoscalers add at once, to reach their minReplicas.
int64_t replicas_to_come(const Cluster& cluster, const Map<std::string, int32_t>& least,
                         std::span<const PodPtr> pods) {
  if (least.empty()) return 0;
  Map<std::string, int64_t> present;
  for (const PodPtr& pod : pods) ++present[owner_of(cluster, *pod).subject()];
  int64_t more = 0;
  for (const auto& [subject, count] : present) {
    if (const int32_t* wanted = lookup(least, subject)) more += std::max<int64_t>(*wanted - count, 0);
  }
  return more;
}

// Its reason is empty if the budget allows an eviction, or covers no pod that a drain evicts.
BlockingBudget judge_budget(const Cluster& cluster, const PodDisruptionBudget& budget,
                            std::span<const PodPtr> pods, int64_t to_come) {
  BlockingBudget blocking{.is_by_design = true};
  std::ranges::copy_if(pods, std::back_inserter(blocking.pods),
                       [](const PodPtr& pod) { return !is_node_bound(*pod); });
  if (blocking.pods.empty()) return blocking;
  for (const PodPtr& pod : blocking.pods) {
    const std::vector<const SelectingObject*> over = budgets_over(cluster, *pod);
    if (over.size() < 2) continue;
    blocking.overlaps = true;
    blocking.why = fmt::format("it covers pods that the budget {} covers too",
                               over[over.front() == &budget ? 1 : 0]->meta.name);
    return blocking;
  }
  const std::optional<int64_t> needed = healthy_pods_needed(cluster, budget, pods, to_come);
  const int64_t healthy = std::ssize(pods) + to_come;
  blocking.why = why_unworkable(budget, needed);
  blocking.lacks_replicas = !blocking.why.empty();
  if (blocking.why.empty() && needed && healthy <= *needed)
    blocking.why = fmt::format("it needs {} and covers {}", counted(*needed, "healthy pod"), healthy);
  return blocking;
}

}  // namespace

void warn_of_tight_budgets(const ClusterSnapshot& snapshot, std::span<const Manifest> manifests,
                           const ApplySimulation& simulated, Checked& checked) {
  const Cluster& cluster = snapshot.cluster();
  if (cluster.objects().all(Kind::PodDisruptionBudget).empty()) return;
  TouchedBudgets touched = touched_budgets(cluster, manifests, simulated);
  if (touched.empty()) return;
  add_other_pods(snapshot, checked, touched);
  const Map<std::string, int32_t> least = least_replicas(cluster);
  for (const auto& [key, each] : touched) {
    const auto* budget = cluster.objects().find<PodDisruptionBudget>(key);
    if (budget == nullptr || each.is_unsettled) continue;
    std::vector<PodPtr> pods;
    pods.reserve(each.pods.size());
    for (const auto& entry : each.pods) pods.push_back(entry.second);
    const BlockingBudget blocking =
        judge_budget(cluster, *budget, pods, replicas_to_come(cluster, least, pods));
    if (blocking.why.empty()) continue;
    checked.warnings.push_back(
        {"BudgetBlocksDrain", subject_of(*budget),
         fmt::format("it allows no eviction, so no drain of its pods' nodes can finish: {}. {}", blocking.why,
                     budget_remedy(cluster, *budget, blocking)),
         each.source});
  }
}

}  // namespace berth::analysis
