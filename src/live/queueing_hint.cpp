#include "live/queueing_hint.h"

#include "cluster/cluster.h"
#include "engine/engine.h"

namespace berth::live {
namespace {

using enum ClusterEvent;

constexpr size_t kMostShortages = 8;

bool could_hold(const Cluster& cluster, NodeId node, const Pod& pod, const Amounts& wanted) {
  const bool could_preempt = pod.spec->preemption_policy != PreemptionPolicy::Never &&
                             cluster.pods().has_priority_below(pod.priority());
  return std::ranges::all_of(wanted, [&](const Amount& amount) {
    const ResourceColumn& column = cluster.usage()[amount.resource];
    return amount.value <= column.allocatable[node] - (could_preempt ? 0 : column.requested[node]);
  });
}

bool could_count(const Pod& pod, const Pod& other) {
  const auto selects = [&other](const auto& rule) {
    return rule.selector && rule.selector->matches(*other.meta.labels);
  };
  if (std::ranges::any_of(pod.spec->pod_affinity->required, selects)) return true;
  // Without constraints of its own, it may have the profile's.
  const auto& constraints = *pod.spec->topology_spread;
  return pod.meta.ns == other.meta.ns && (constraints.empty() || std::ranges::any_of(constraints, selects));
}

bool names_claim(const Pod& pod, const ObjectKey& claim) {
  const auto is_in = [&](const std::vector<PodResourceClaim>& entries) {
    return std::ranges::count(entries, claim.name, &PodResourceClaim::claim_name) > 0;
  };
  return pod.meta.ns == claim.ns && (is_in(pod.spec->resource_claims) || is_in(*pod.status.resource_claims) ||
                                     pod.status.extended_claim == claim.name);
}

// Whether the node's change can alter the counts by domain that the pod's spread or affinity reads elsewhere.
bool could_recount(const Cluster& cluster, const Change& change, NodeId node, const PodSpec& spec) {
  const Node* before = change.before.get();
  const bool relabelled = before == nullptr || before->meta.labels != cluster.nodes()[node].meta.labels;
  if (relabelled && !cluster.nodes().pods(node).empty()) return true;
  // An empty node that joins lifts no skew. One that leaves the emptiest domain may.
  if (before == nullptr) return false;
  const auto is_so = [&](TopologySpreadConstraint::Policy TopologySpreadConstraint::* field, auto policy) {
    return std::ranges::find(*spec.topology_spread, policy, field) != spec.topology_spread->end();
  };
  using enum TopologySpreadConstraint::Policy;
  const bool retainted = before->taints != cluster.nodes()[node].taints &&
                         is_so(&TopologySpreadConstraint::node_taints_policy, Honor);
  return (relabelled || retainted) &&
         (selects(spec, *before) || is_so(&TopologySpreadConstraint::node_affinity_policy, Ignore));
}

bool could_help(const Cluster& cluster, Engine& engine, const Change& change, const PodPtr& pod,
                const QueueingHint& hint) {
  const WakeEvents& wake_events = hint.wake_events;
  if ((wake_events.events & events_of({change.type})) == 0) return false;
  if (wake_events.events == kAllEvents) return true;
  if (change.type == DeviceClaim) return names_claim(*pod, change.claim);
  if (change.type == PodArrived) return could_count(*pod, *change.pod);
  if (change.type != NodeChanged && (change.type != PodLeft || wake_events.beyond_room)) return true;
  const NodeId node = cluster.nodes().find(change.node);
  if (node == kNoNode) return false;
  if (change.type == NodeChanged) {
    if (hint.nominated == change.node) return true;
    if (wake_events.about_labels && could_recount(cluster, change, node, *pod->spec)) return true;
  }
  return could_hold(cluster, node, *pod, hint.short_of) && engine.node_allows(pod, node);
}

}  // namespace

QueueingHint hint_of(const Cluster& cluster, const PodPtr& pod, const Failure& failure) {
  // Each retry would spend the whole budget again, so only time wakes it.
  if (failure.over_budget) return {};
  QueueingHint hint{.wake_events = {events_of({NodeChanged})}};
  if (const Nomination* nomination = lookup(cluster.nominations(), pod->meta.key()))
    hint.nominated = nomination->node;
  WakeEvents& all = hint.wake_events;
  const auto demand = cluster.describe(pod).demand;
  for (const Tally* tally : {&failure.rejections, &failure.preemption.obstacles}) {
    for (const Tally::Entry& entry : tally->entries()) all = all | entry.reason.code->wake;
    for (const Symbol& name : tally->shortages()) {
      if (hint.short_of.size() == kMostShortages) break;
      // A node that has none may have devices that stand in for it.
      if (cluster.devices().class_serving(name) != nullptr) continue;
      const int64_t asked = amount_of(demand->to_fit(), name);
      if (asked > 0 && amount_of(hint.short_of, name) == 0) hint.short_of.push_back({name, asked});
    }
  }
  // Once its victims have left, it may have to choose more.
  if (!hint.nominated.empty()) all = all | kWakeOnRelease;
  return hint;
}

bool could_help(const Cluster& cluster, Engine& engine, const RecentChanges& recent, const PodPtr& pod,
                const QueueingHint& hint) {
  // Looking closely at a huge pod for each change would cost more than its retries, which are paced.
  constexpr size_t kHugeWeight = 2000;
  if ((recent.unlisted & hint.wake_events.events) != 0 || pod->spec.weight() > kHugeWeight) return true;
  return std::ranges::any_of(
      recent.listed, [&](const Change& change) { return could_help(cluster, engine, change, pod, hint); });
}

}  // namespace berth::live
