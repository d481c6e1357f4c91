#include "live/setback.h"

#include <array>

#include "cluster/cluster.h"

namespace berth {
namespace {

using enum Change::Type;

constexpr Changes kTopologyChanges = changes({NodeChanged, NodeRemoved, PodLeft, Selection});
constexpr std::string_view kFit = "NodeResourcesFit";
constexpr std::string_view kAffinity = "InterPodAffinity";

constexpr std::array<std::pair<std::string_view, Obstacles>, 14> kByPlugin{{
    {"NodeUnschedulable", {}},
    {"NodeName", {}},
    {"TaintToleration", {}},
    {"NodeAffinity", {}},
    {"NodePorts", {.cleared_by = changes({PodLeft}), .beyond_room = true}},
    {kFit, {changes({PodLeft})}},
    {"VolumeRestrictions", {.cleared_by = changes({PodLeft, Storage}), .beyond_room = true}},
    {"NodeVolumeLimits", {.cleared_by = changes({PodLeft, Storage}), .beyond_room = true}},
    {"VolumeBinding", {changes({Storage})}},
    {"VolumeZone", {changes({Storage})}},
    {"PodTopologySpread", {kTopologyChanges | changes({PodArrived}), true, true}},
    {kAffinity, {kTopologyChanges, true, true}},
    {"DynamicResources", {changes({DeviceClaim})}},
    {"DefaultPreemption", {}},
}};

Obstacles obstacles_of(std::string_view plugin) {
  for (const auto& [name, obstacles] : kByPlugin) {
    if (name == plugin) return obstacles;
  }
  return {kAllChanges, true, true};
}

bool could_hold(const Cluster& cluster, const Symbol& name, const Pod& pod, const Amounts& wanted) {
  const NodeId node = cluster.nodes().find(name);
  if (node == kNoNode) return false;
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

bool could_help(const Cluster& cluster, const Change& change, const Pod& pod, const Setback& setback) {
  const Obstacles& obstacles = setback.obstacles;
  if ((obstacles.cleared_by & changes({change.type})) == 0) return false;
  if (change.type == PodArrived) return obstacles.cleared_by == kAllChanges || could_count(pod, *change.pod);
  const bool local =
      change.type == PodLeft ? !obstacles.beyond_room : change.type == NodeChanged && !obstacles.about_labels;
  return !local || could_hold(cluster, change.node, pod, setback.short_of);
}

}  // namespace

Setback setback_of(const Cluster& cluster, const PodPtr& pod, const Failure& failure) {
  Setback setback{.obstacles = {changes({NodeChanged})},
                  .nominated = cluster.nominations().contains(pod->meta.key())};
  Obstacles& all = setback.obstacles;
  const auto demand = cluster.describe(pod).demand;
  for (const Tally* tally : {&failure.rejections, &failure.preemption.obstacles}) {
    for (const Tally::Entry& entry : tally->entries()) {
      const Obstacles one = obstacles_of(entry.plugin);
      all = {all.cleared_by | one.cleared_by, all.about_labels || one.about_labels,
             all.beyond_room || one.beyond_room};
      if (entry.plugin == kAffinity && !pod->spec->pod_affinity->required.empty())
        all.cleared_by |= changes({PodArrived});
      if (entry.plugin != kFit) continue;
      const Symbol& name = entry.reason.subject.empty() ? resource::pods() : entry.reason.subject;
      const int64_t asked = amount_of(demand->to_fit, name);
      if (asked > 0 && amount_of(setback.short_of, name) == 0) setback.short_of.push_back({name, asked});
    }
  }
  // Once its victims have left, it may have to choose more.
  if (setback.nominated) all = {all.cleared_by | changes({PodLeft}), all.about_labels, true};
  return setback;
}

bool could_help(const Cluster& cluster, const RecentChanges& recent, const Pod& pod, const Setback& setback) {
  return recent.listed.empty() || std::ranges::any_of(recent.listed, [&](const Change& change) {
           return could_help(cluster, change, pod, setback);
         });
}

}  // namespace berth
