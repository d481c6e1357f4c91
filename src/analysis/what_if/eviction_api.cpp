#include "analysis/what_if/eviction_api.h"

#include <set>

#include "base/format.h"
#include "base/text.h"
#include "simulation/displacement.h"

namespace berth::analysis {
namespace {

// The replicas of the workloads behind a budget's pods.
struct ExpectedPods {
  int64_t count = 0;
  bool unknowable = false;
  std::set<const WorkloadResource*> workloads;

  void add(const Cluster& cluster, const Pod& pod) {
    const Symbol& kind = pod.meta.controller->kind;
    if (kind.empty()) return;
    unknowable |= kind == "Job" || is_node_bound(pod);
    if (const WorkloadPtr scaled = outer_controller_of(cluster, pod); !scaled) {
      count += pod.meta.terminating ? 0 : 1;
    } else if (workloads.insert(scaled.get()).second) {
      count += scaled->replicas.value_or(1);
    }
  }

  std::optional<int64_t> needed_by(const PodDisruptionBudget& budget) const {
    if (!budget.max_unavailable && !(budget.min_available && budget.min_available->percent))
      return budget.min_available.value_or(IntOrPercent()).value;
    if (unknowable || count <= 0) return std::nullopt;
    const auto total = static_cast<int32_t>(std::min<int64_t>(count, INT32_MAX));
    if (!budget.max_unavailable) return budget.min_available->rounded_up(total);
    return std::max<int64_t>(count - budget.max_unavailable->rounded_up(total), 0);
  }
};

const PodDisruptionBudget& as_budget(const Object& object) {
  return static_cast<const PodDisruptionBudget&>(object);
}

}  // namespace

std::optional<int64_t> healthy_pods_needed(const Cluster& cluster, const PodDisruptionBudget& budget,
                                           std::span<const PodPtr> pods, int64_t more_replicas) {
  ExpectedPods expected{.count = more_replicas};
  for (const PodPtr& pod : pods) expected.add(cluster, *pod);
  return expected.needed_by(budget);
}

std::string why_unworkable(const PodDisruptionBudget& budget, std::optional<int64_t> needed) {
  if (budget.has_status && budget.disruptions_allowed == 0 && !budget.sync_failure.empty())
    return "its controller cannot work it out: " + budget.sync_failure;
  if (needed || (budget.has_status && budget.expected_pods > 0)) return {};
  return "it is a share of the replicas, but its pods have no controller that has replicas";
}

EvictionApi::EvictionApi(const Cluster& cluster, std::span<const PodPtr> waiting) : cluster_(cluster) {
  healthy_.update();
  for (const auto& [key, needed] : count_needs(waiting)) {
    const PodDisruptionBudget& budget = *cluster.objects().find<PodDisruptionBudget>(key);
    if (!budget.has_status) continue;
    const int64_t shortfall = std::min<int64_t>(int64_t{budget.current_healthy} - budget.desired_healthy, 0);
    const int64_t spare = budget.disruptions_allowed > 0 ? budget.disruptions_allowed : shortfall;
    offsets_[key] = {budget.expected_pods > 0 ? budget.desired_healthy - needed.value_or(0) : 0,
                     spare - (healthy_.of(key) - needed.value_or(0))};
  }
}

void EvictionApi::start(std::span<const PodPtr> waiting) {
  needs_ = count_needs(waiting);
  healthy_.forget();
  recount();
}

std::vector<ObjectKey> EvictionApi::recount() {
  granted_ = {};
  return healthy_.update();
}

EvictionApi::Needs EvictionApi::count_needs(std::span<const PodPtr> waiting) const {
  const ObjectStore& objects = cluster_.objects();
  if (objects.all(Kind::PodDisruptionBudget).empty()) return {};
  Map<ObjectKey, ExpectedPods> expected;
  const auto count = [&](const Pod& pod) {
    for (const SelectingObject* budget : objects.selecting(Kind::PodDisruptionBudget, pod.meta))
      expected[budget->meta.key()].add(cluster_, pod);
  };
  cluster_.pods().for_each([&](const PodInfo& placed) { count(*placed.pod); });
  for (const PodPtr& pod : waiting) count(*pod);
  Needs needs;
  for (const auto& [key, budget] : objects.all(Kind::PodDisruptionBudget))
    needs[key] = expected[key].needed_by(as_budget(*budget));
  return needs;
}

std::optional<Blockage> EvictionApi::evict(const Pod& pod) {
  if (pod.meta.terminating || has_not_started(pod)) return std::nullopt;
  const std::vector<const SelectingObject*> budgets =
      cluster_.objects().selecting(Kind::PodDisruptionBudget, pod.meta);
  if (budgets.empty()) return std::nullopt;
  if (budgets.size() == 1) return ask(as_budget(*budgets.front()), pod);
  Blockage blockage{.message = "the eviction API refuses a pod that is under more than one budget"};
  for (const SelectingObject* budget : budgets) blockage.budgets.push_back(budget->meta.key());
  return blockage;
}

std::optional<Blockage> EvictionApi::ask(const PodDisruptionBudget& budget, const Pod& pod) {
  const ObjectKey key = budget.meta.key();
  const std::optional<int64_t> counted_need = needs_[key];
  const Offset offset = budget.has_status ? offsets_[key] : Offset();
  if (pod.status.unready && budget.always_evicts_unhealthy) return std::nullopt;
  const std::string unworkable = why_unworkable(budget, counted_need);
  if (!unworkable.empty() && !budget.has_status) return Blockage{{key}, unworkable};

  const int64_t needed = counted_need.value_or(0) + offset.needed;
  const int64_t spare = healthy_.of(key) - granted_[key] - counted_need.value_or(0) + offset.spare;
  if (pod.status.unready && spare >= 0 && needed > 0) return std::nullopt;
  if (!unworkable.empty() && budget.disruptions_allowed == 0) return Blockage{{key}, unworkable};
  if (spare > 0) {
    if (!pod.status.unready) ++granted_[key];
    return std::nullopt;
  }
  if (needed <= 0) return Blockage{{key}, "it allows no disruption"};
  return Blockage{{key},
                  fmt::format("it needs {} and has {}", counted(needed, "healthy pod"),
                              std::max<int64_t>(needed + spare, 0))};
}

}  // namespace berth::analysis
