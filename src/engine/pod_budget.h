// How much work one pod may take. Any tenant can write a pod with thousands of rules, and each rule is held
// against the whole cluster.
#pragma once

#include "cluster/cluster.h"
#include "engine/reason.h"

namespace berth::engine {

enum class Effort : uint8_t {
  Brief,  // about ten milliseconds
  Full,   // about half a second, and more past 200,000 pods and nodes
};

inline bool has_many_rules(const Pod& pod) {
  constexpr size_t kHeavyWeight = 400;
  return pod.spec.weight() + pod.meta.labels.weight() > kHeavyWeight;
}

// Any other pod has no budget: its work is bounded by its size. A search for devices is not.
inline bool is_heavy(const Pod& pod) { return has_many_rules(pod) || !pod.spec->resource_claims.empty(); }

inline uint64_t steps_for(Effort effort, const Cluster& cluster) {
  constexpr uint64_t kLeast = 40'000'000;
  constexpr uint64_t kPerObject = 200;
  const uint64_t full = std::max(kLeast, kPerObject * (cluster.pods().size() + cluster.nodes().capacity()));
  return effort == Effort::Full ? full : full / 40;
}

inline constexpr ReasonCode kOverBudget{
    "TooCostly",
    "the pod has too many scheduling rules for a cluster of this size: judging them takes more than the "
    "scheduler's limit of {} steps for one pod",
    ReasonCode::Preemption::Useless, kWakeOnNodes};
inline constexpr ReasonCode kDevicesOverBudget{"TooCostly",
                                               "the search for the pod's devices takes more than the "
                                               "scheduler's limit of {} steps for one pod; its claims "
                                               "need fewer alternatives, constraints or costly selectors",
                                               ReasonCode::Preemption::Useless, kWakeOnNodes};

}  // namespace berth::engine
